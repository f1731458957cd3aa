package rocvet.commands.explain;

import java.util.List;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.ImageRemedies;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.logs.Explanation;
import rocvet.logs.Explanation.Explained;

/** Gives an explanation's general remedies the form that an image's own findings already have. */
record ImageAdvice(ImageRemedies image, Diagnosis diagnosis) {
  /** The same explanation, unless the machine is an image. */
  static Explanation apply(Explanation explanation, Diagnosis diagnosis) {
    return ImageRemedies.of(diagnosis.facts())
        .map(image -> new ImageAdvice(image, diagnosis).reword(explanation))
        .orElse(explanation);
  }

  private Explanation reword(Explanation all) {
    List<Explained> findings =
        all.findings().stream()
            .map(
                each ->
                    new Explained(
                        reword(each.finding()),
                        each.status(),
                        each.quote(),
                        each.meaning(),
                        each.doubt()))
            .toList();
    List<Gap> unknown =
        all.unknown().stream()
            .map(gap -> gap.command() == null ? gap : gap.tryInstead(image.command(gap.command())))
            .toList();
    return new Explanation(all.reading(), all.verdict(), findings, all.ruledOut(), unknown);
  }

  private Finding reword(Finding finding) {
    return diagnosis.findings().stream().anyMatch(own -> own.remedies().equals(finding.remedies()))
        ? finding
        : image.reword(finding);
  }
}
