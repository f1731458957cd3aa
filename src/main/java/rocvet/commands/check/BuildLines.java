package rocvet.commands.check;

import rocvet.causes.CauseContext;
import rocvet.causes.build.BuildRoots;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.BuildTools;
import rocvet.findings.Area;
import rocvet.findings.Severity;
import rocvet.output.Mark;
import rocvet.output.Screen;

/** The first screen's line on builds. */
final class BuildLines {
  private BuildLines() {}

  static void build(Screen screen, Diagnosis diagnosis) {
    if (diagnosis.facts().build().tools() == null) {
      return;
    }
    BuildRoots roots =
        BuildRoots.of(new CauseContext(diagnosis.facts(), diagnosis.prediction())).orElse(null);
    if (roots == null) {
      screen.status("Build", Mark.UNKNOWN, "not judged");
      return;
    }
    Mark mark =
        diagnosis
            .worst(Area.BUILD)
            .filter(worst -> worst != Severity.NOTE)
            .map(Mark::of)
            .orElse(Mark.GOOD);
    if (roots.cmake().root().equals(roots.extension().root())
        && roots.cmake().why().equals(roots.extension().why())) {
      screen.status("Build", mark, "CMake and cpp_extension take " + root(roots.cmake()));
    } else {
      screen.status(
          "Build",
          mark,
          "CMake takes "
              + root(roots.cmake())
              + "; cpp_extension takes "
              + root(roots.extension()));
    }
  }

  private static String root(BuildRoots.Choice choice) {
    BuildTools.Sdk sdk = choice.sdk();
    String state =
        sdk == null
            ? "unreadable"
            : !sdk.exists()
                ? "missing"
                : sdk.release().map(release -> "ROCm " + release).orElse("version unknown");
    return choice.root() + " (" + state + "; from " + choice.why() + ")";
  }
}
