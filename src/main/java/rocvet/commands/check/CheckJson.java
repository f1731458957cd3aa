package rocvet.commands.check;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.build.BuildRoots;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.Recheck;
import rocvet.facts.BuildTools;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.output.FindingsJson;
import rocvet.output.GpuJson;
import rocvet.output.Json;
import rocvet.output.TorchJson;
import rocvet.runtime.Prediction;

/** The object of {@code rocvet check --json}. */
public final class CheckJson {
  private CheckJson() {}

  public static void write(Json json, Diagnosis diagnosis) {
    Facts facts = diagnosis.facts();
    FindingsJson.verdict(json, diagnosis.verdict(), diagnosis.unknown());
    // The machine's own GPUs are listed even where others were assumed.
    Prediction own =
        facts.assumed().isEmpty() ? diagnosis.prediction() : Prediction.of(facts.withoutAssumed());
    List<Hook.Entry> needless = Recheck.needless(diagnosis);
    json.objects("findings", diagnosis.findings(), FindingsJson::finding)
        .objects("gpus", own.devices(), (each, device) -> GpuJson.write(each, own, device))
        .put("assumed", facts.assumed())
        .put(
            "assumed_from",
            facts.assumed().isEmpty() ? null : Objects.toString(facts.origin().site(), "--gfx"))
        .object(
            "image",
            facts.origin().image(),
            (each, image) -> each.put("name", image.name()).put("engine", image.engine()))
        .object("python", facts.python().environment(), CheckJson::python)
        .object("torch", facts.python().torch(), TorchJson::write)
        .object(
            "build",
            BuildRoots.of(new CauseContext(facts, diagnosis.prediction())).orElse(null),
            (each, roots) ->
                each.object("cmake", roots.cmake(), CheckJson::root)
                    .object("cpp_extension", roots.extension(), CheckJson::root))
        .objects(
            "hook",
            facts.variables().hook().entries(),
            (each, entry) -> hook(each, entry, needless.contains(entry)))
        .objects(
            "scripts",
            facts.variables().scripts(),
            (each, line) ->
                each.put("file", line.file())
                    .put("line", line.line())
                    .put("variable", line.name())
                    .put("value", line.value()));
  }

  private static void root(Json json, BuildRoots.Choice choice) {
    json.put("root", choice.root())
        .put("chosen_by", choice.why())
        .put(
            "version",
            Optional.ofNullable(choice.sdk()).flatMap(BuildTools.Sdk::release).orElse(null));
  }

  private static void hook(Json json, Hook.Entry entry, boolean needless) {
    json.put("variable", entry.setting().name())
        .put("value", entry.setting().value())
        .put("file", entry.file())
        .put("state", needless ? "needless" : entry.state().name().toLowerCase(Locale.ROOT));
  }

  private static void python(Json json, PythonEnvironment environment) {
    json.put("interpreter", environment.interpreter())
        .put("prefix", environment.prefix())
        .put("version", environment.version())
        .put("kind", environment.kind())
        .put("chosen_by", environment.chosenBy());
  }
}
