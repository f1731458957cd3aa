package rocvet.commands.test;

import java.util.List;
import rocvet.facts.Facts;
import rocvet.output.FindingsJson;
import rocvet.output.Json;
import rocvet.output.SpeedJson;
import rocvet.trial.StepDevice;
import rocvet.trial.StepResult;
import rocvet.trial.TrialResult;

/** The object of {@code rocvet test --json}. */
final class TrialJson {
  private TrialJson() {}

  static void write(Json json, TrialResult result, Facts facts) {
    FindingsJson.verdict(json, result.verdict(), result.unknown());
    json.objects("findings", result.findings(), FindingsJson::finding)
        .objects(
            "dropped_overrides",
            List.copyOf(result.dropped().entrySet()),
            (each, override) ->
                each.put("name", override.getKey()).put("value", override.getValue()))
        .objects("steps", result.steps(), TrialJson::step)
        .objects(
            "retries",
            result.retries(),
            (each, retry) -> step(each.put("commands", retry.remedy().commands()), retry.step()))
        .objects(
            "devices",
            result.gpus(),
            (each, gpu) ->
                each.put("index", gpu.index())
                    .put("name", gpu.name())
                    .put("pci", gpu.pci())
                    .put("target", gpu.target())
                    .put("memory_total_bytes", gpu.memory()))
        .objects(
            "disagreements",
            result.disagreements(),
            (each, one) ->
                each.put("with", one.with())
                    .put("about", one.about())
                    .put("said", one.said())
                    .put("ran", one.ran()))
        .object(
            "rocminfo",
            result.rocminfo(),
            (each, info) ->
                each.put("path", info.path())
                    .put("targets", info.targets())
                    .put("problem", info.problem()))
        .object(
            "python",
            facts.python().environment(),
            (each, python) ->
                each.put("interpreter", python.interpreter()).put("chosen_by", python.chosenBy()))
        .object("speed", facts.hardware().health().speed(), SpeedJson::write);
  }

  private static void step(Json json, StepResult step) {
    Object device =
        switch (step.task().device()) {
          case StepDevice.Any _ -> null;
          case StepDevice.Cpu _ -> "cpu";
          case StepDevice.OnGpu gpu -> gpu.index();
        };
    json.put("name", step.kind())
        .put("device", device)
        .put("package", step.task().pkg())
        .put("result", step.ending())
        .put("seconds", step.time().toMillis() / 1000.0)
        .put("detail", step.detail())
        .put("output", step.output());
  }
}
