package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.Card.RAPHAEL_IGPU;
import static rocvet.testing.Card.RENOIR_IGPU;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_6900_XT;
import static rocvet.testing.Card.RX_7600;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.RX_9070_XT;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Slow;
import rocvet.testing.StandInLibrary;

/** Sets wrong variables at random, and types the first remedy of each finding as it is printed. */
@Slow
class VariableRemediesConvergeTest {
  private static final int CASES = Integer.getInteger("rocvet.cases", 15);
  private static final String OTHER = "/opt/rocm-7.2.0";
  private static final String KERNELS = OTHER + "/lib/rocblas/library";
  private static final String[] TARGETS = {
    "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1101", "gfx1102", "gfx1201"
  };

  /** A name and then its values. */
  private static final List<String[]> WRONG =
      Stream.of(
              "HSA_OVERRIDE_GFX_VERSION||10.3.0|11.0.0|11.0|gfx1030|9.0.10|11.0.2|10.2.0|12.0.1",
              "HSA_OVERRIDE_GFX_VERSION_1|10.3.0|11.0.0|x",
              "HSA_OVERRIDE_GFX_VERSION_2|10.3.0|",
              "ROCR_VISIBLE_DEVICES||0|1|1,0|,0|5|-1|0,0|all|1,2",
              "HIP_VISIBLE_DEVICES||0|1|0,1|0,0|+|7|0, 1|-1|1,7,0|GPU-dead",
              "CUDA_VISIBLE_DEVICES|-1|0|1|0, 1|2|0,1,2,3|",
              "HSA_OVERRIDE_GFX|10.3.0|11.0.0|10.3",
              "HSA_OVERIDE_GFX_VERSION|10.3.0|11.0.0",
              "HIP_VISIBLE|0|1|0,9|0,0",
              "HIP_VISIBLE_DEVICE|0|1|5",
              "ROCM_VISIBLE_DEVICES|0|1|0,7",
              "ROCm_PATH|/gone|" + OTHER,
              "ROCBLAS_TENSILE_PATH|/gone|/tmp|" + KERNELS,
              "HIP_LAUNCH_BLOCKIN|1",
              "MIOPEN_USER_DB|/closed/db|/tmp/db",
              "ROCM_PATH|/gone|" + OTHER,
              "ROCM_HOME|/gone",
              "ROCBLAS_TENSILE_LIBPATH|/gone||/tmp|" + KERNELS,
              "HIPBLASLT_TENSILE_LIBPATH|/gone",
              "MIOPEN_SYSTEM_DB_PATH|/gone",
              "MIOPEN_USER_DB_PATH|/closed/db",
              "MIOPEN_CUSTOM_CACHE_DIR|/closed/cache",
              "TMPDIR|/closed|/gone",
              "AMD_SERIALIZE_KERNEL|3",
              "AMD_LOG_LEVEL|4",
              "HIP_FORCE_SPIRV_CODEOBJECT|1",
              "LD_PRELOAD|" + OTHER + "/lib/librocblas.so.5|" + OTHER + "/lib/libamdhip64.so.7")
          .map(line -> line.split("\\|", -1))
          .toList();

  static Stream<List<Card>> machines() {
    return Stream.of(
        List.of(RX_7900_XTX),
        List.of(RX_6700_XT),
        List.of(RX_9070_XT, RAPHAEL_IGPU),
        List.of(RENOIR_IGPU, RX_7600),
        List.of(RAPHAEL_IGPU, RX_6700_XT),
        List.of(RX_6700_XT, RX_7900_XTX),
        List.of(RX_6900_XT, RX_6700_XT, RX_7900_XTX),
        List.of(MI210, MI210),
        List.of(MI300X, MI300X, MI300X, MI300X));
  }

  @ParameterizedTest
  @MethodSource("machines")
  void twoRoundsEndHealthy(List<Card> cards) {
    var random = new Random(cards.toString().hashCode());
    var machine = Machine.with(cards.toArray(Card[]::new)).torch("2.8.0+rocm6.4", TARGETS);
    machine
        .file(OTHER + "/.info/version", "7.2.0\n")
        .file(OTHER + "/lib/librocblas.so.5", new StandInLibrary("librocblas.so.5"))
        .file(OTHER + "/lib/libamdhip64.so.7", new StandInLibrary("libamdhip64.so.7"))
        .readOnly("/closed")
        .wheels()
        .tensile(KERNELS, TARGETS);
    machine.files().folder("/closed");
    var failures = new ArrayList<String>();
    for (int each = 0; each < CASES; each++) {
      var shell = new TreeMap<String, String>();
      for (int count = 1 + random.nextInt(5); count > 0; count--) {
        // The variables that choose GPUs and targets act on one another, so they come more often.
        var row = WRONG.get(random.nextInt(random.nextBoolean() ? 6 : WRONG.size()));
        shell.put(row[0], row[1 + random.nextInt(row.length - 1)]);
      }
      var story = new StringBuilder(shell.toString());
      if (!converges(machine, shell, story)) {
        failures.add(story.toString());
      }
      shell.keySet().forEach(name -> machine.env(name, null));
    }
    assertThat(String.join("\n\n", failures)).as(cards.toString()).isEmpty();
  }

  /** A second round is for a fault that was there, but that the first check could not tell. */
  private static boolean converges(
      Machine machine, Map<String, String> shell, StringBuilder story) {
    List<String> first = null;
    for (int round = 0; ; round++) {
      shell.forEach(machine::env);
      var loud =
          machine.check().findings().stream()
              .filter(finding -> finding.severity() != Severity.NOTE)
              .toList();
      if (loud.isEmpty()) {
        return true;
      }
      story.append("\n round ").append(round);
      for (var finding : loud) {
        story.append(
            "\n  %s: %s %s"
                .formatted(finding.id(), finding.summary(), finding.remedy().commands()));
      }
      var ids = loud.stream().map(Finding::id).toList();
      first = first == null ? ids : first;
      if (round == 2 || !first.containsAll(ids)) {
        return false;
      }
      for (var finding : loud) {
        if (!finding.remedy().commands().stream().allMatch(command -> type(command, shell))) {
          return false;
        }
      }
    }
  }

  /** Whether the command is one on a variable, as every remedy on these machines should be. */
  private static boolean type(String command, Map<String, String> shell) {
    var words = command.replace("'", "").split("[ =]", 3);
    switch (words[0]) {
      case "export" -> shell.put(words[1], words[2]);
      case "unset" -> shell.put(words[1], null);
      default -> {
        return false;
      }
    }
    return true;
  }
}
