package rocvet.commands.fix;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Diagnosis;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.output.FindingsJson;
import rocvet.output.Json;
import rocvet.repair.FileState;
import rocvet.repair.Journal;
import rocvet.repair.Repairer;

/** The object of {@code rocvet fix --json}. */
final class FixJson {
  private FixJson() {}

  /**
   * A repair that was planned.
   *
   * @param ending null if it was not tried
   */
  record Attempt(Repairer.Preview preview, Repairer.@Nullable Ending ending) {}

  /** The diagnosis is the last one made. The undo command is null if nothing was repaired. */
  static void write(
      Json json,
      Path environment,
      List<Attempt> attempts,
      Diagnosis diagnosis,
      List<Finding> left,
      @Nullable String undo) {
    FindingsJson.verdict(json, diagnosis.verdict(), diagnosis.unknown());
    json.put("environment", environment)
        .objects("repairs", attempts, FixJson::repair)
        .objects("findings", left, FindingsJson::finding)
        .put("undo", undo);
  }

  private static void repair(Json json, Attempt attempt) {
    Repairer.Preview preview = attempt.preview();
    Repairer.Ending ending = attempt.ending();
    List<Journal.Change> changes = preview.edits().stream().map(edit -> edit.change()).toList();
    json.put("id", preview.repair().cause())
        .put("summary", preview.repair().summary())
        .put(
            "result",
            ending == null
                ? preview.problem() == null ? "planned" : "impossible"
                : ending.kind().name().toLowerCase(Locale.ROOT))
        .put(
            "reason", ending == null || ending.text().isEmpty() ? preview.problem() : ending.text())
        .put("plan", preview.reasons())
        .put("files", changes.stream().map(Journal.Change::path).toList())
        .objects("changes", changes, FixJson::change)
        .objects("variables", preview.variables(), FixJson::variable);
  }

  private static void change(Json json, Journal.Change change) {
    json.put("path", change.path())
        .put(
            "action",
            switch (change.after()) {
              case FileState.Missing _ -> "remove";
              case FileState.Link _ -> "link";
              case FileState.Regular _ ->
                  change.before() instanceof FileState.Missing ? "create" : "edit";
            })
        .put("target", change.after() instanceof FileState.Link(Path target) ? target : null);
  }

  private static void variable(Json json, Action action) {
    if (action instanceof Action.SetVariable(String name, String value)) {
      json.put("variable", name).put("value", value);
    } else if (action instanceof Action.UnsetVariable(String name)) {
      json.put("variable", name).put("value", null);
    }
  }
}
