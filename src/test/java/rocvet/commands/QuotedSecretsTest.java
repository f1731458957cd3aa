package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;

/** What rocvet quotes of a log or a source file is short, and so gets pasted. */
class QuotedSecretsTest {
  private static final String SECRETS =
      "https://me:QQ1QQ2QQ3@dl.example/x?token=QQ4QQ5QQ6 HF_TOKEN=hf_QQ7QQ8QQ9";
  private static final String FAULT = "RuntimeError: HIP error: invalid device function";

  private final Machine machine = Machine.with(Card.RX_6700_XT).rocmTorch();

  private void explained(String log, String shown) {
    for (var option : List.of("-v", "--json", "--log-only")) {
      assertThat(Cli.run(machine.host(), log, "explain", option).out())
          .as(log)
          .contains(shown)
          .doesNotContain("QQ");
    }
  }

  @Test
  void explainCutsThemFromEveryLineThatItQuotes() {
    var cut = "https://redacted:redacted@dl.example/x?redacted HF_TOKEN=redacted";
    explained(FAULT + " " + SECRETS, FAULT + " " + cut);
    explained("ValueError: " + SECRETS, cut);
    explained(SECRETS + " amdgpu.ids: No such file or directory", cut);
    explained(SECRETS + "\n\nValueError: hf_QQ7QQ8QQ9 has expired", "redacted has expired");
  }

  @Test
  void neitherWrappingNorShorteningUncoversOne() {
    var token = "token=" + "QQ1".repeat(20);
    for (int pad = 0; pad < 80; pad += 9) {
      var line = "x ".repeat(pad) + token + " " + FAULT + " " + SECRETS + " y".repeat(60);
      assertThat(
              Cli.run(machine.host(), line.replaceAll("(.{80})", "$1\n"), "explain", "--log-only")
                  .out())
          .as(line)
          .contains("Line ")
          .doesNotContain("QQ");
      explained(
          token + " z".repeat(pad) + " " + FAULT + " z".repeat(100 + pad) + " " + SECRETS, FAULT);
    }
  }

  @Test
  void scanCutsThemFromItsEvidence() {
    machine.file(
        Machine.HOME + "/project/run.sh", "HSA_OVERRIDE_GFX_VERSION=10.3.0 get " + SECRETS);
    assertThat(machine.run("scan").out())
        .contains("10.3.0 get https://redacted")
        .doesNotContain("QQ");
  }
}
