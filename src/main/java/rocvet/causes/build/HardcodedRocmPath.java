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
      return Outcome.absent("torch's CMake files name no library that is missing");
    }
    if (!context.isAboutBuilds() && facts.installs().isEmpty()) {
      return Outcome.unknown(
          "with no SDK installed, only `rocvet check --build` judges torch's CMake files");
    }
    Finding.Builder finding = headline(context, dead).pkg("torch");
    for (DeadPath path : dead) {
      finding.seen(
          path.path()
              + (path.foreign() == null ? " does not exist" : " is of ROCm " + path.foreign()),
          path.file() + ":" + path.line());
    }
    for (RocmInstall install : facts.installs()) {
      String release = install.release().map(version -> " " + version).orElse("");
      finding.seenAbout("ROCm" + release + " is installed", install.root());
    }
    Remedy upgrade = Remedy.of("Move to torch 2.6 or later, whose CMake files have no such paths.");
    List<String> orphans =
        dead.stream().filter(path -> path.standIn() == null).map(DeadPath::path).toList();
    if (!orphans.isEmpty()) {
      return Outcome.present(
          finding.fix(
              Remedy.of(
                  "Neither torch nor an SDK with its HIP runtime has a copy of "
                      + Words.and(orphans)
                      + ". Set ROCM_PATH to an SDK that does, and check again."),
              upgrade));
    }
    return Outcome.present(finding.fix(remedy(context, dead), upgrade));
  }

  private Finding.Builder headline(CauseContext context, List<DeadPath> dead) {
    if (dead.stream().allMatch(path -> path.foreign() != null)) {
      return error("torch's CMake files name libraries of another ROCm than torch's")
          .effect(
              "What CMake builds against it will load two HIP runtimes, whatever ROCM_PATH says.");
    }
    return finding(
            context.isAboutBuilds() ? Severity.ERROR : Severity.WARNING,
            "torch's CMake files name libraries that are not there")
        .effect(
            "torch runs, but a CMake build against it will fail with \"missing and no known"
                + " rule to make it\" or \"No rule to make target\", whatever ROCM_PATH and"
                + " ROCM_ROOT say.");
  }

  private Remedy remedy(CauseContext context, List<DeadPath> dead) {
    List<Action> actions = List.of(new Action.RedirectLibraries(id(), dead));
    String choice =
        dead.stream()
                .flatMap(path -> Stream.ofNullable(path.standIn()))
                .allMatch(DeadPath.StandIn::torchs)
            ? "Link to the copies that torch itself loads. They are a better choice than the SDK's,"
                + " as the process then has one HIP runtime."
            : "Link to the copies that torch itself loads, so that the process has one HIP runtime,"
                + " and where it has none, to those of an SDK with the same runtime.";
    return dead.stream().allMatch(DeadPath::writable)
        ? new Remedy(choice, List.of(context.command("fix") + " " + id()), actions)
        : new Remedy(
            choice
                + " You cannot write to this torch, so delete the build folder and build through"
                + " rocvet, which changes nothing in it:",
            List.of(context.command("run") + " --build -- pip install ."),
            actions);
  }
}
