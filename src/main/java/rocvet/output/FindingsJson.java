package rocvet.output;

import java.util.List;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Verdict;

/** The keys that every command that diagnoses shares. */
public final class FindingsJson {
  private FindingsJson() {}

  public static void verdict(Json json, Verdict verdict, List<Gap> unknown) {
    unknown(json.put("verdict", verdict), unknown);
  }

  public static void unknown(Json json, List<Gap> unknown) {
    json.objects(
        "unknown",
        unknown,
        (each, gap) ->
            each.put("what", gap.what())
                .put("reason", gap.reason())
                .put("source", gap.source())
                .put("command", gap.command()));
  }

  public static void finding(Json json, Finding finding) {
    json.put("id", finding.id())
        .put("gpu", finding.gpus().isEmpty() ? null : finding.gpus().getFirst())
        .put("gpus", finding.gpus())
        .put("package", finding.pkg())
        .put("severity", finding.severity())
        .put("summary", finding.summary())
        .put("effect", finding.effect())
        .objects(
            "evidence",
            finding.evidence(),
            (each, evidence) -> each.put("fact", evidence.fact()).put("source", evidence.source()))
        .object("remedy", finding.remedy(), FindingsJson::remedy)
        .objects(
            "alternatives",
            finding.remedies().subList(1, finding.remedies().size()),
            FindingsJson::remedy);
  }

  private static void remedy(Json json, Remedy remedy) {
    String offer = remedy.install() == null ? null : remedy.install().offer();
    String lead =
        offer == null
            ? ""
            : "Run `" + offer + "`, which asks first and can be undone. Or by hand: ";
    json.put("text", lead + remedy.text())
        .put("commands", remedy.commands())
        .put("automatic", remedy.automatic());
  }
}
