package rocvet.commands.explain;

import rocvet.logs.Explanation;
import rocvet.logs.Explanation.Explained;
import rocvet.logs.LogReading.Quote;
import rocvet.output.FindingsJson;
import rocvet.output.Json;

/** The object of {@code rocvet explain --json}. */
final class ExplainJson {
  private ExplainJson() {}

  static void write(Json json, Explanation explanation) {
    FindingsJson.verdict(json, explanation.verdict(), explanation.unknown());
    json.objects("findings", explanation.findings(), ExplainJson::finding)
        .objects(
            "ruled_out",
            explanation.ruledOut(),
            (each, cause) ->
                each.put("id", cause.cause())
                    .put("line", cause.quote().line())
                    .put("reason", cause.reason()))
        .objects(
            "harmless",
            explanation.reading().harmless(),
            (each, line) -> quote(each, line.quote()).put("reason", line.reason()))
        .object("last_error", explanation.reading().lastError().orElse(null), ExplainJson::quote);
  }

  /** The keys of one entry of findings[]. */
  static void finding(Json json, Explained explained) {
    FindingsJson.finding(json, explained.finding());
    json.put("line", explained.quote().line())
        .put("time", explained.quote().time())
        .put("status", explained.status())
        .put("unconfirmed_because", explained.doubt().orElse(null));
  }

  private static Json quote(Json json, Quote quote) {
    return json.put("line", quote.line()).put("text", quote.text());
  }
}
