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
      return Outcome.absent("PyTorch's folder has no link from an earlier install");
    }
    Finding.Builder finding = headline(context, links).pkg("torch");
    for (StaleLink link : links) {
      finding.seenAbout(
          link.soname() == null ? "it points to nothing" : "it now points to " + link.soname(),
          link.link());
    }
    List<Action.RemoveLink> actions =
        links.stream().map(link -> new Action.RemoveLink(link.link())).toList();
    return Outcome.present(
        finding.fix(
            links.stream().allMatch(StaleLink::writable)
                ? new Remedy(
                    "Remove the link. It was made for an earlier PyTorch.",
                    List.of(context.command("fix") + " " + id()),
                    List.copyOf(actions))
                : Remedy.of(
                    "It was made for an earlier PyTorch. Ask the owner of that folder to remove"
                        + " it.",
                    actions.stream().map(Action::command).toList())));
  }

  private Finding.Builder headline(CauseContext context, List<StaleLink> links) {
    if (links.stream().anyMatch(link -> link.soname() != null)) {
      return warning("an old link in PyTorch's folder makes this ROCm look like another version")
          .effect(
              "Code that was built for the other ROCm will load with no error, and may then crash"
                  + " or give wrong results.");
    }
    return context.facts().python().torchAbsent()
        ? warning("PyTorch was removed, but an old link is still in its folder")
            .effect("The folder still exists, so import torch gives an empty package.")
        : note("an old link in PyTorch's folder points to nothing").effect("Nothing can load it.");
  }
}
