package rocvet.commands.envs;

import java.util.List;
import rocvet.facts.Gap;
import rocvet.output.FindingsJson;
import rocvet.output.Json;
import rocvet.output.TorchJson;

/** The object of {@code rocvet envs --json}. */
final class EnvsJson {
  private EnvsJson() {}

  static void write(Json json, List<JudgedEnvironment> environments, List<Gap> unknown) {
    json.objects("environments", environments, EnvsJson::environment);
    FindingsJson.unknown(json, unknown);
  }

  private static void environment(Json json, JudgedEnvironment judged) {
    json.put("path", judged.path())
        .put("name", judged.name())
        .put("kind", judged.kind())
        .put("interpreter", judged.interpreter())
        .put("default", judged.usual())
        .object("torch", judged.torch(), TorchJson::write);
    FindingsJson.verdict(json, judged.verdict(), judged.unknown());
    json.objects("findings", judged.findings(), FindingsJson::finding);
  }
}
