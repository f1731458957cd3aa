package rocvet.commands.scan;

import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import rocvet.cli.Release;
import rocvet.commands.scan.rules.Hit;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.facts.Gap;
import rocvet.output.Json;

/** {@code --format sarif}: a SARIF 2.1.0 log, with a result for each place. */
final class ScanSarif {
  private ScanSarif() {}

  static void write(PrintWriter out, ScanResult result) {
    Json.printForeign(
        out,
        json ->
            json.put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
                .put("version", "2.1.0")
                .objects("runs", List.of(result), ScanSarif::run));
  }

  private static void run(Json json, ScanResult result) {
    List<Catalog> causes =
        result.places().stream().map(hit -> Catalog.of(hit.finding())).distinct().toList();
    json.object("tool", causes, (tool, _) -> tool.object("driver", causes, ScanSarif::driver))
        .objects("invocations", List.of(result), ScanSarif::invocation)
        .objects(
            "results",
            result.places(),
            (each, hit) ->
                each.put("ruleId", hit.finding().id())
                    .put("ruleIndex", causes.indexOf(Catalog.of(hit.finding())))
                    .put("level", hit.finding().severity())
                    .put("message", text(ScanText.message(hit)))
                    .objects("locations", List.of(hit), ScanSarif::location));
  }

  private static void driver(Json json, List<Catalog> causes) {
    json.put("name", "rocvet")
        .put("version", Release.version())
        .objects("rules", causes, ScanSarif::rule);
  }

  private static void rule(Json json, Catalog cause) {
    CausePage page = CausePage.of(cause);
    json.put("id", cause.id())
        .put("shortDescription", text(page.summary()))
        .put("fullDescription", text(page.summary()))
        .object("help", page.text(), (help, text) -> help.put("text", text).put("markdown", text));
  }

  private static void invocation(Json json, ScanResult result) {
    json.put("executionSuccessful", result.gaps().stream().noneMatch(Gap::decisive))
        .objects(
            "toolExecutionNotifications",
            result.gaps(),
            (each, gap) ->
                each.put("level", gap.decisive() ? "error" : "warning")
                    .put("message", text(gap.what() + ": " + gap.reason())))
        .put("properties", Map.of("summary", ScanText.coverage(result, true)));
  }

  private static void location(Json json, Hit hit) {
    String path = hit.origin().inRepository();
    String uri =
        (path.startsWith("/") ? "file://" : "")
            + URLEncoder.encode(path, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
    json.object(
        "physicalLocation",
        hit,
        (place, _) ->
            place
                .put("artifactLocation", Map.of("uri", uri))
                .put("region", Map.of("startLine", hit.position().fileLine())));
  }

  private static Map<String, String> text(String text) {
    return Map.of("text", text);
  }
}
