package rocvet.logs;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonPackage;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.logs.SignatureMatches.Match;
import rocvet.tables.Chip;
import rocvet.tables.TorchBuild;

/** What a signature's conditions may ask of a log. */
final class LogSigns {
  private static final int LINES_BEFORE = 3;
  private static final int TRACEBACK_LINES = 100;

  private LogSigns() {}

  /** The names of the signatures seen, and the signs that follow from the facts. */
  static Set<String> of(SignatureMatches found, LogFacts facts) {
    Set<String> signs = new HashSet<>();
    for (Match match : found.all()) {
      signs.add(match.signature().name());
    }
    // ZLUDA runs NVIDIA's torch on an AMD GPU, so there that torch is the right one.
    if (!signs.contains("zluda")) {
      facts.backend().ifPresent(backend -> signs.add(backend + "-torch"));
    }
    if (!facts.targets().isEmpty()
        || !facts.byProduct().isEmpty()
        || (signs.contains("ryzen-graphics") && !signs.contains("other-make"))
        || Stream.of("rocm-torch", "zluda", "amd-in-use").anyMatch(signs::contains)) {
      signs.add("amd");
    }
    if (isCompileInterrupted(found)) {
      signs.add("compile-interrupted");
    }
    addGpus(signs, facts);
    if (facts.windows()) {
      signs.add("windows");
      signs.remove("wsl");
    }
    addVariables(signs, facts.variables());
    return signs;
  }

  /**
   * Ctrl-C also ends the compiler that MIOpen has started, and MIOpen reports that as a failure. A
   * compile that fails by itself has the compiler's reason, or ends in MIOpen's own exception.
   */
  private static boolean isCompileInterrupted(SignatureMatches found) {
    long line = found.named("miopen-compile").map(match -> match.quote().line()).orElse(0L);
    return isWithin(found, "miopen-compiler-ended", line, line)
        && found.named("compiler-diagnostic").isEmpty()
        && (isWithin(found, "interrupting", line - LINES_BEFORE, line)
            || (isWithin(found, "keyboard-interrupt", line, line + TRACEBACK_LINES)
                && found.named("miopen-unknown").isEmpty()));
  }

  private static boolean isWithin(SignatureMatches found, String sign, long from, long to) {
    return found.named(sign).stream()
        .flatMap(match -> Stream.of(match.quote().line(), match.lastLine()))
        .anyMatch(line -> from <= line && line <= to);
  }

  private static void addGpus(Set<String> signs, LogFacts facts) {
    List<Chip> chips =
        Stream.concat(facts.targets().stream(), facts.byProduct().stream())
            .flatMap(target -> Chip.of(target).stream())
            .toList();
    if (signs.contains("igpu-in-use") || chips.stream().anyMatch(Chip::smallIgpu)) {
      signs.add("igpu");
      // A Ryzen AI Max has that plain name too, so only a card tells that the name is an iGPU's.
      if (chips.stream().anyMatch(chip -> !chip.integrated())) {
        signs.add("igpu-and-card");
      }
    }
    Optional<Version> rocm =
        facts
            .torchVersion()
            .map(PythonPackage::localPart)
            .filter(build -> build.matches("rocm\\d+\\.\\d.*"))
            .flatMap(build -> Version.parse(build.substring("rocm".length())));
    List<GfxTarget> named = facts.targets().isEmpty() ? facts.byProduct() : facts.targets();
    if (!named.isEmpty() && named.stream().allMatch(target -> Chip.isTooNewFor(target, rocm))) {
      signs.add("rocm-older-than-gpu");
    }
    if (!named.isEmpty() && named.stream().allMatch(LogSigns::isLeftOut)) {
      signs.add("target-left-out");
    }
  }

  private static boolean isLeftOut(GfxTarget target) {
    return Chip.of(target).isPresent()
        && TorchBuild.ALL.stream()
            .filter(build -> build.layout() != TorchBuild.Layout.AMD)
            .noneMatch(build -> build.targets().contains(target));
  }

  private static void addVariables(Set<String> signs, Map<String, String> variables) {
    String override = variables.get(Variables.OVERRIDE);
    // A script that echoes an unset variable prints it as empty, and Windows' runtime reads none.
    if (override != null
        && !override.isEmpty()
        && !override.startsWith("$")
        && !signs.contains("windows")) {
      signs.add(override.matches("\\d+\\.\\d+\\.\\d+[,;.)]*") ? "override" : "bad-override");
    }
    if (variables.containsKey(Variables.ROCR_VISIBLE)
        && (variables.containsKey("HIP_VISIBLE_DEVICES")
            || variables.containsKey("CUDA_VISIBLE_DEVICES"))) {
      signs.add("stacked-masks");
    }
  }
}
