package rocvet.causes.loading;

import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.StaleLink;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

public final class StaleLibraryLink implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    List<StaleLink> links = context.facts().build().staleLinks();
    if (links.isEmpty()) {
      return Outcome.absent("no link in torch's folder has outlived its library");
    }
    Finding.Builder finding = headline(context, links).pkg("torch");
    for (StaleLink link : links) {
      finding.seenAbout(
          link.soname() == null ? "it leads nowhere" : "it now leads to " + link.soname(),
          link.link());
    }
    List<Action.RemoveLink> actions =
        links.stream().map(link -> new Action.RemoveLink(link.link())).toList();
    return Outcome.present(
        finding.fix(
            links.stream().allMatch(StaleLink::writable)
                ? new Remedy(
                    "It was made for an earlier torch, so remove it.",
                    List.of(context.command("fix") + " " + id()),
                    List.copyOf(actions))
                : Remedy.of(
                    "It was made for an earlier torch. Ask the owner of that folder to remove it.",
                    actions.stream().map(Action::command).toList())));
  }

  private Finding.Builder headline(CauseContext context, List<StaleLink> links) {
    if (links.stream().anyMatch(link -> link.soname() != null)) {
      return warning("a link in torch's folder passes this ROCm off as another")
          .effect(
              "Code that was built for the other ROCm will load with no error, and may then crash"
                  + " or give wrong results.");
    }
    return context.facts().python().torchAbsent()
        ? warning("a link is all that is left of torch")
            .effect("It keeps torch's folder there, so import torch gives an empty package.")
        : note("a link in torch's folder leads nowhere").effect("Nothing can load it.");
  }
}
