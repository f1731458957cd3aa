package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.cli.Command;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class DispatcherTest {
  private final Machine machine = Machine.with(Card.RX_7900_XTX).rocmTorch();

  @ParameterizedTest
  @CsvSource({
    "libs, a FILE is needed",
    "libs --json, a FILE is needed",
    "locate, a NAME is needed",
    "diff, a FILE is needed",
    "diff a b c, at most 2 FILE",
    "locate a b, at most 1 NAME"
  })
  void tooFewOrTooManyParametersAreRefused(String line, String complaint) {
    var words = line.split(" ");
    var result = machine.run(words);
    assertThat(result.err()).contains(complaint, "rocvet " + words[0] + " --help").hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "chekc, `rocvet check`",
    "CHECK, `rocvet check`",
    "tset --json, `rocvet test`",
    "fx, `rocvet fix`",
    "gpu, `rocvet gpus`",
    "expl a.log, `rocvet explain`",
    "doctor, `rocvet check`",
    "hlep, `rocvet help`",
    "help fxi, `rocvet fix`",
    "version, `rocvet --version`",
    "--fix, `rocvet fix`",
    "--gfx gfx1100 fix, `rocvet fix [OPTIONS]`",
    "--yes fix, `rocvet fix [OPTIONS]`",
    "--pyhton venv, `--python`",
    "check --pyton=venv, `--python`",
    "check -json, `--json`",
    "envs json, `--json`",
    "check -verbose, `--verbose`",
    "check --verb, `--verbose`",
    "check \u2013strict, `--strict`",
    "fix --dryrun, `--dry-run`",
    "fix --dry_run, `--dry-run`",
    "fix --y, `-y`",
    "causes torch-kernel-missing, `torch-kernels-missing`",
    "causes CPU_WHEEL, `cpu-wheel`",
    "causes libstdcxx, `old-libstdcxx`",
    "check --ignore cuda-whel:torch, `cuda-wheel`",
    "fix igpu, `igpu-selected`",
    "run --gpu 1 -- true, `--gpus`"
  })
  void aSlipGetsItsLikelyMeaningAndRunsNothing(String line, String guess) {
    var result = machine.run(line.split(" "));
    assertThat(result.err()).endsWith(". Did you mean " + guess + "?\n").hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(line.startsWith("run") ? 125 : 2);
  }

  @ParameterizedTest
  @CsvSource({"frobnicate", "list", "x", "check --frobnicate", "check -x", "check --no", "envs -"})
  void aWordThatIsLikeNoneGetsNoGuess(String line) {
    assertThat(machine.run(line.split(" ")).err()).endsWith("--help`\n").doesNotContain("mean");
  }

  @Test
  void aFileInPlaceOfACommandGetsTheCommandsThatReadOne() {
    machine.file("/srv/my job.sh", "python train.py\n");
    assertThat(machine.run("/srv/my job.sh").err())
        .endsWith("`rocvet check '/srv/my job.sh'` or `rocvet explain '/srv/my job.sh'`?\n");
  }

  @Test
  void theHelpListsEveryCommandOnceAndStartsWithTheMainThree() {
    var listed =
        machine
            .run("--help")
            .out()
            .lines()
            .filter(line -> line.matches("  [a-z]+  .*"))
            .map(line -> line.strip().split(" ")[0]);
    assertThat(listed)
        .startsWith("check", "fix", "test")
        .containsExactlyInAnyOrderElementsOf(Commands.ALL.stream().map(Command::name).toList());
  }

  @Test
  void theHelpFitsANarrowTerminal() {
    var text = new StringWriter();
    Overview.print(new Screen(new PrintWriter(text), new Style(false, false, 60, null)));
    assertThat(text.toString().lines())
        .allMatch(line -> line.length() <= 60)
        .anyMatch(line -> line.matches(" {11,}\\w.*"));
  }

  @Test
  void everyCommandSaysSomethingWhenItIsGivenNothing() {
    for (var command : Commands.ALL) {
      var result = machine.run(command.name());
      assertThat(result.out() + result.err())
          .as(command.name())
          .isNotBlank()
          .doesNotContain("internal error");
    }
  }
}
