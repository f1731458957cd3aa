package rocvet.commands.install;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Verdict;
import rocvet.output.FindingsJson;
import rocvet.output.Json;
import rocvet.repair.Manifest;
import rocvet.trial.TrialResult;

/** What an install came to, gathered as it goes, and the object of {@code install --json}. */
final class InstallReport {
  enum Result {
    /** A dry run, or the user said no. */
    PLANNED,
    DONE,
    NEEDLESS,
    REFUSED,
    TAKEN_BACK,
    FAILED
  }

  Result result = Result.PLANNED;
  InstallText.@Nullable Shown shown;
  @Nullable Remedy advice;
  @Nullable Manifest manifest;
  @Nullable TrialResult trial;
  @Nullable String undo;
  final List<String> repaired = new ArrayList<>();

  /** The diagnosis is the last one made. */
  void write(Json json, Diagnosis diagnosis) {
    PythonEnvironment environment = diagnosis.facts().python().environment();
    TrialResult failed =
        trial != null && trial.verdict() == Verdict.BROKEN && result == Result.DONE ? trial : null;
    List<Finding> findings = failed == null ? diagnosis.findings() : failed.findings();
    FindingsJson.verdict(
        json, failed == null ? diagnosis.verdict() : failed.verdict(), diagnosis.unknown());
    json.put("environment", environment == null ? null : environment.prefix())
        .put("result", result.name().toLowerCase(Locale.ROOT))
        .put("reason", advice == null ? null : advice.text())
        .put("commands", advice == null ? List.of() : advice.commands())
        .object("plan", shown, InstallReport::plan)
        .objects("installed", manifest == null ? List.of() : manifest.added(), InstallReport::pkg)
        .objects(
            "moved_aside", manifest == null ? List.of() : manifest.removed(), InstallReport::pkg)
        .put("repaired", repaired)
        .put("test", trial == null ? null : trial.verdict())
        .objects("findings", findings, FindingsJson::finding)
        .put("undo", undo);
  }

  private static void plan(Json json, InstallText.Shown shown) {
    Plan plan = shown.plan();
    json.put("installer", shown.tool())
        .put("index", plan.index())
        .put("torch", plan.torch().orElse(null))
        .put("targets", plan.targets())
        .put("requirements", plan.pins())
        .put("other_requirements", shown.requirements().shown())
        .put("set_aside", shown.requirements().setAside())
        .put("edits", shown.lasting().files())
        .put("lasting", shown.lasting().describe(shown.tool().equals("uv")))
        .objects(
            "move_aside",
            shown.leaving(),
            (each, old) -> each.put("name", old.name()).put("version", old.version()))
        .put("settings", plan.settings().stream().map(Action::command).toList())
        .put("needed_bytes", plan.room())
        .put("free_bytes", shown.free())
        .put("notes", shown.notes());
  }

  private static void pkg(Json json, Manifest.Dist pkg) {
    json.put("name", pkg.name()).put("version", pkg.version());
  }
}
