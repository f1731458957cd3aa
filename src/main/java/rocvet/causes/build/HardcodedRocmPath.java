package rocvet.causes.build;

import java.util.List;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.facts.RocmInstall;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

public final class HardcodedRocmPath implements BuildCause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    if (facts.stack().isEmpty()) {
      return context.withoutRocmTorch();
    }
    // A wheel beside a newer SDK runs well, so a path into that SDK matters only to a build.
    List<DeadPath> dead =
        facts.build().deadPaths().stream()
            .filter(path -> path.foreign() == null || context.isAboutBuilds())
            .toList();
    if (dead.isEmpty()) {
      return Outcome.absent("every library that PyTorch's CMake files name exists");
    }
    if (!context.isAboutBuilds() && facts.installs().isEmpty()) {
      return Outcome.unknown(
          "no ROCm is installed, so only `rocvet check --build` checks PyTorch's CMake files");
    }
    Finding.Builder finding = headline(context, dead).pkg("torch");
    for (DeadPath path : dead) {
      finding.seen(
          path.path()
              + (path.foreign() == null ? " does not exist" : " belongs to ROCm " + path.foreign()),
          path.file() + ":" + path.line());
    }
    for (RocmInstall install : facts.installs()) {
      String release = install.release().map(version -> " " + version).orElse("");
      finding.seenAbout("ROCm" + release + " is installed", install.root());
    }
    Remedy upgrade = Remedy.of("Upgrade to PyTorch 2.6 or later, which does not have this bug.");
    List<String> orphans =
        dead.stream().filter(path -> path.standIn() == null).map(DeadPath::path).toList();
    if (!orphans.isEmpty()) {
      return Outcome.present(
          finding.fix(
              Remedy.of(
                  "Neither PyTorch nor a matching ROCm has a copy of "
                      + Words.and(orphans)
                      + ". Set ROCM_PATH to a ROCm that has one."),
              upgrade));
    }
    return Outcome.present(finding.fix(remedy(context, dead), upgrade));
  }

  private Finding.Builder headline(CauseContext context, List<DeadPath> dead) {
    if (dead.stream().allMatch(path -> path.foreign() != null)) {
      return error("PyTorch's CMake files point to another ROCm version than PyTorch uses")
          .effect(
              "An extension that you build with CMake will load two copies of ROCm. Setting"
                  + " ROCM_PATH does not help.");
    }
    return finding(
            context.isAboutBuilds() ? Severity.ERROR : Severity.WARNING,
            "PyTorch's CMake files point to libraries that do not exist")
        .effect(
            "PyTorch runs, but building an extension with CMake will fail with \"missing and no"
                + " known rule to make it\" or \"No rule to make target\". Setting ROCM_PATH or"
                + " ROCM_ROOT does not help.");
  }

  private Remedy remedy(CauseContext context, List<DeadPath> dead) {
    List<Action> actions = List.of(new Action.RedirectLibraries(id(), dead));
    String choice =
        dead.stream()
                .flatMap(path -> Stream.ofNullable(path.standIn()))
                .allMatch(DeadPath.StandIn::torchs)
            ? "rocvet can point them at PyTorch's own copies, so that your program loads only one"
                + " ROCm."
            : "rocvet can point them at PyTorch's own copies, so that your program loads only one"
                + " ROCm. Where PyTorch has no copy, it uses a matching ROCm's.";
    return dead.stream().allMatch(DeadPath::writable)
        ? new Remedy(choice, List.of(context.command("fix") + " " + id()), actions)
        : new Remedy(
            choice
                + " You cannot write to this PyTorch, so delete the build folder and build with"
                + " this command, which does not change PyTorch:",
            List.of(context.command("run") + " --build -- pip install ."),
            actions);
  }
}
