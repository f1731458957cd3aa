package rocvet.diagnosis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.InstallOffer;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.tables.KnownVariable;

/**
 * Decides which remedies {@code rocvet fix} can apply, and leaves actions only where they are run.
 */
public final class FixOffers {
  private final CauseContext context;
  private final Facts facts;

  public FixOffers(CauseContext context) {
    this.context = context;
    facts = context.facts();
  }

  Finding mark(Finding finding) {
    List<Remedy> marked = new ArrayList<>();
    for (Remedy remedy : finding.remedies()) {
      // A note, or a remedy that is not the best, is applied only when it is asked for by name.
      boolean unasked = marked.isEmpty() && finding.severity() != Severity.NOTE;
      if (remedy.automatic()
          && remedy.actions().stream()
              .allMatch(action -> canFix(action) || editsKernel(finding, action))) {
        String command =
            context.command("fix") + (unasked && !finding.aboutBuilds() ? "" : " " + finding.id());
        // The shell cannot unset what the hook sets later.
        boolean inHook =
            remedy.actions().stream()
                .anyMatch(action -> action instanceof Action.UnsetVariable && canFix(action));
        marked.add(
            new Remedy(
                remedy.text(),
                inHook ? List.of(command) : remedy.commands(),
                remedy.actions(),
                command,
                remedy.install(),
                remedy.runsPip()));
      } else if (unasked && !Catalog.of(finding).has(Trait.DELIBERATE)) {
        marked.add(remedy);
      } else {
        marked.add(remedy.withoutActions());
      }
    }
    return InstallOffer.lead(context, finding.withRemedies(marked));
  }

  /**
   * Whether a change goes to the notebook's kernel.json. The hook comes first where it can make it,
   * because its settings lapse with their reason.
   */
  public boolean editsKernel(Finding finding, Action action) {
    return !canFix(action)
        && !finding.aboutBuilds()
        && !Catalog.of(finding).has(Trait.DELIBERATE)
        && new NotebookRemedies(context).fileCanMake(action);
  }

  private boolean canFix(Action action) {
    PythonEnvironment environment = facts.python().environment();
    if (environment == null) {
      return false;
    }
    Path site = environment.site();
    Hook hook = facts.variables().hook();
    boolean hookable = environment.writable() && site != null && !hook.off();
    return switch (action) {
      case Action.RedirectLibraries redirect ->
          redirect.paths().stream().allMatch(DeadPath::writable);
      case Action.SetVariable set -> hookable && hookCanSet(set.name());
      case Action.UnsetVariable(String name) ->
          hookable
              && hook.applied(name)
                  .filter(entry -> Objects.equals(entry.file().getParent(), site))
                  .isPresent();
      // A cause offers a change to a file only if that is the user's to change.
      default -> true;
    };
  }

  /** A value that the user sets wins, and the loader reads its variables before any hook runs. */
  private boolean hookCanSet(String name) {
    if (Hook.VISIBILITY.contains(name)) {
      return !name.equals(Variables.ROCR_VISIBLE)
          && Hook.VISIBILITY.stream().noneMatch(this::isUsers);
    }
    // A build's targets are for other machines as often as for this one.
    return !isUsers(name)
        && !(KnownVariable.isPerNodeOverride(name) && isUsers(Variables.OVERRIDE))
        && !name.equals("PYTORCH_ROCM_ARCH")
        && KnownVariable.named(name)
            .filter(known -> known.role() != KnownVariable.Role.CONTEXT)
            .isPresent();
  }

  private boolean isUsers(String name) {
    return facts.variables().has(name) && !facts.variables().hook().owns(name);
  }
}
