package rocvet.causes.remedies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rocvet.facts.GfxTarget;
import rocvet.facts.Torch;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.host.Resources;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Slow;
import rocvet.testing.Upstream;

/** Whoever pastes the first remedy of each finding is done within two rounds. */
@Slow
class RemediesConvergeTest {
  private static final long SEED = 20261229;
  private static final Pattern HONEST =
      Pattern.compile("No build of PyTorch 2 exists|No fix is known");

  /** Null is no torch. AMD's are installed for another GPU, or with no extra. */
  private static final List<String> WRONG_TORCHES =
      Arrays.asList(
          null,
          "2.14.1+cu130",
          "2.12.0+cu130",
          "2.5.1+cpu",
          "2.2.2+rocm5.7",
          "2.8.0+rocm6.4",
          "2.13.0+rocm7.2",
          "2.15.0+rocm10.0",
          "2.12.0+rocm7.14.0 gfx1100",
          "2.14.0+rocm10.1.0");

  static Stream<String> chips() {
    return Resources.text("tables/chips.tsv")
        .lines()
        .filter(line -> line.startsWith("gfx"))
        .map(line -> line.split("\t")[0]);
  }

  @ParameterizedTest
  @MethodSource("chips")
  void everyChipWithEveryWrongTorch(String chip) {
    var random = new Random(SEED + chip.hashCode());
    for (var torch : WRONG_TORCHES) {
      var machine = Machine.with(Card.RX_7900_XTX);
      become(machine, 0, chip);
      follow(chip, furnish(machine, torch, random));
    }
  }

  @Test
  void twoUnlikeGpus() {
    var random = new Random(SEED);
    var chips = chips().filter(chip -> !chip.startsWith("gfx8")).toList();
    var checks = new ArrayList<Executable>();
    for (int i = 0; i < Integer.getInteger("rocvet.cases", 100); i++) {
      var first = pick(random, chips);
      var second = pick(random, chips);
      var machine = Machine.with(2, Card.RX_7900_XTX);
      become(machine, 0, first);
      become(machine, 1, second);
      furnish(machine, pick(random, WRONG_TORCHES), random);
      checks.add(() -> follow(first + " and " + second, machine));
    }
    Assertions.assertAll(checks);
  }

  /** With a PCI id that no table has, the compute driver's word counts. */
  private static void become(Machine machine, int card, String chip) {
    var target = GfxTarget.of(chip);
    machine
        .file(Machine.pci(card) + "/device", "0x0001\n")
        .property(card, "device_id", 1)
        .property(
            card,
            "gfx_target_version",
            target.major() * 10000 + target.minor() * 100 + target.step());
  }

  private static Machine furnish(Machine machine, String torch, Random random) {
    machine.python(pick(random, List.of("3.9.18", "3.10.12", "3.12.3", "3.12.3", "3.14.0")));
    if (torch != null) {
      var words = torch.split(" ");
      Upstream.install(machine, words[0], Arrays.copyOfRange(words, 1, words.length));
      if (random.nextInt(3) == 0) {
        machine.installed("torchvision", "0.29.1+cu130").installed("triton", "3.8.0");
      }
    }
    if (random.nextInt(4) == 0) {
      machine.env("HSA_OVERRIDE_GFX_VERSION", pick(random, List.of("10.3.0", "11.0.0", "9.0.0")));
    }
    return machine;
  }

  /** Hundreds of machines are too many to leave for the end of the run. */
  private static void follow(String gpus, Machine machine) {
    pasteUntilDone(gpus, machine);
    machine.without("/");
  }

  private static void pasteUntilDone(String gpus, Machine machine) {
    var story = new StringBuilder(gpus + "\n");
    var pasted = new HashSet<String>();
    for (int round = 0; round <= 2; round++) {
      var diagnosis = machine.check();
      var loud =
          diagnosis.findings().stream()
              .filter(finding -> finding.severity() != Severity.NOTE)
              .toList();
      if (loud.stream().allMatch(RemediesConvergeTest::isDeadEnd)
          || loud.stream().anyMatch(RemediesConvergeTest::hasNoBuild)) {
        return;
      }
      story
          .append(diagnosis.facts().torch().map(Torch::version).orElse("no torch"))
          .append(
              " "
                  + diagnosis.facts().variables().values()
                  + " Python "
                  + diagnosis.facts().python().environment().version());
      loud.forEach(
          finding -> story.append("\n  " + finding.summary() + ": " + finding.remedy().commands()));
      story.append("\n");
      assertThat(round).as(story.toString()).isLessThan(2);
      var commands =
          loud.stream()
              .filter(finding -> !isDeadEnd(finding))
              .flatMap(finding -> finding.remedy().commands().stream())
              .distinct()
              .toList();
      for (var command : commands) {
        assertThat(pasted.add(command)).as("advised twice: %s%n%s", command, story).isTrue();
      }
      new PastedCommands(machine).run(commands);
    }
  }

  private static boolean isDeadEnd(Finding finding) {
    return HONEST.matcher(finding.remedy().text()).find()
        && finding.remedy().commands().stream().allMatch(line -> line.startsWith("rocvet test"));
  }

  /** With no build for the GPU, nothing else matters. */
  private static boolean hasNoBuild(Finding finding) {
    return isDeadEnd(finding) && finding.isError();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
