package rocvet.commands.fix;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.InstallOffer;
import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Invocation;
import rocvet.cli.ProfileEdits;
import rocvet.commands.install.InstallRequest;
import rocvet.commands.install.InstallSession;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Action;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.host.Disk;
import rocvet.output.FindingsText;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.Repair;
import rocvet.repair.Repairer;
import rocvet.survey.Survey;
import rocvet.text.Words;

/** One run of {@code rocvet fix}: plan, ask and apply, until no new repair turns up. */
final class FixSession {
  private final Invocation call;
  private final Screen screen;
  private final FixText text;
  private final List<String> ids;
  private final IgnoredCauses ignored;
  private final List<Repair> tried = new ArrayList<>();
  private final List<Repairer.Ending.Kind> endings = new ArrayList<>();
  private final List<FixJson.Attempt> attempts = new ArrayList<>();
  private final List<Action.VariableChange> kernelChanges = new ArrayList<>();
  private Survey.Request request;
  private Diagnosis diagnosis;
  private @Nullable InstallSession install;
  private int installStatus;

  FixSession(Invocation call) {
    this.call = call;
    screen = Consent.screen(call);
    text = new FixText(screen, call.has("-v"));
    ids = call.parameters().stream().map(id -> Catalog.require(id).id()).toList();
    ignored = call.ignored();
    request = call.request();
    diagnosis = Diagnosis.of(call.survey(request), ignored);
  }

  int run() {
    // Whoever meets a fault of builds wants the build to pass, even on a node with no GPU.
    if (!request.build()
        && (diagnosis.findings().stream().anyMatch(Finding::aboutBuilds)
            || ids.stream()
                .anyMatch(
                    id ->
                        Catalog.require(id).area() == Area.BUILD
                            || Catalog.require(id) == Catalog.MIXED_ROCM_LIBRARIES))) {
      request = request.forBuilds();
      check();
    }
    PythonEnvironment environment = RepairText.announceEnvironment(diagnosis.facts(), screen);
    Repairer repairer = new Repairer(call.host(), new Disk(call.host()), environment.prefix());
    if (installFirst(repairer)) {
      printJson(left(List.of()));
      return installStatus;
    }
    return Math.max(installStatus, repair(repairer));
  }

  private int repair(Repairer repairer) {
    for (List<Repair> repairs = untried(repairer);
        !repairs.isEmpty();
        repairs = untried(repairer)) {
      tried.addAll(repairs);
      List<Repairer.Preview> previews = repairer.preview(diagnosis.facts(), repairs);
      previews.forEach(text::preview);
      previews.forEach(preview -> attempts.add(new FixJson.Attempt(preview, null)));
      List<Repair> possible =
          previews.stream()
              .filter(preview -> preview.problem() == null)
              .map(Repairer.Preview::repair)
              .toList();
      if (call.has("--dry-run")) {
        return close(possible, "Nothing was changed: this was a dry run.");
      }
      if (!possible.isEmpty()
          && !Consent.isGiven(
              call,
              screen,
              possible.size() == 1
                  ? "Make this fix?"
                  : "Make these " + possible.size() + " fixes?")) {
        screen.paragraph("", closing("Nothing was changed."));
        screen.next(
            "To see how to fix it by hand:", CauseContext.of(diagnosis.facts()).command("check"));
        printJson(left(List.of()));
        return Command.FAULT;
      }
      for (Repair repair : possible) {
        List<Action.VariableChange> forKernel = repair.forKernel(diagnosis.facts());
        Repairer.Ending ending = repairer.apply(repair, this::check);
        RepairText.ending(screen, "fixed", repair.cause(), ending);
        call.terminal().out().flush();
        endings.add(ending.kind());
        attempts.replaceAll(
            attempt ->
                attempt.preview().repair().equals(repair)
                    ? new FixJson.Attempt(attempt.preview(), ending)
                    : attempt);
        if (ending.kind() != Repairer.Ending.Kind.DONE || kernelChanges.addAll(forKernel)) {
          check();
        }
      }
      if (possible.stream().anyMatch(repair -> repair.finding() == null)) {
        check();
      }
    }
    String unchanged =
        wantsInstall()
            ? "Nothing was changed, because the fix needs a download."
            : tried.isEmpty() ? "There is nothing that rocvet can fix." : "Nothing was changed.";
    return close(List.of(), closing(unchanged));
  }

  /**
   * Another torch comes first, as settings are made for one torch. Scripts rely on --yes to fetch
   * nothing. Returns whether that was all there is to do.
   */
  private boolean installFirst(Repairer repairer) {
    if (!wantsInstall()
        || !(call.has("--install") || (Consent.willAsk(call) && !call.has("--json")))) {
      return false;
    }
    install = new InstallSession(call, screen, InstallRequest.of(call, List.of()));
    installStatus = install.runAnnounced();
    check();
    return call.has("--dry-run")
        ? installStatus == Command.OK
        : install.isDone() && untried(repairer).isEmpty();
  }

  private boolean wantsInstall() {
    CauseContext context = CauseContext.of(diagnosis.facts());
    return left(List.of()).stream().anyMatch(finding -> InstallOffer.ends(context, finding));
  }

  private void printJson(List<Finding> left) {
    if (call.has("--json")) {
      Path prefix = Objects.requireNonNull(diagnosis.facts().python().environment()).prefix();
      boolean changed =
          endings.contains(Repairer.Ending.Kind.DONE) || (install != null && install.isDone());
      call.printJson(
          out -> {
            FixJson.write(out, prefix, attempts, diagnosis, left, changed ? undoCommand() : null);
            out.object("install", install, (json, session) -> session.write(json));
          });
    }
  }

  private String undoCommand() {
    return new CauseContext(diagnosis.facts().withoutAssumed(), diagnosis.prediction())
        .command("undo");
  }

  private List<Finding> left(List<Repair> planned) {
    return diagnosis.findings().stream()
        .filter(
            finding ->
                ids.isEmpty() ? finding.severity() != Severity.NOTE : ids.contains(finding.id()))
        .filter(finding -> planned.stream().noneMatch(repair -> finding.equals(repair.finding())))
        .toList();
  }

  /** A running kernel is judged as it will be once it is restarted. */
  private Diagnosis check() {
    Facts facts = call.survey(request);
    for (Action.VariableChange change : kernelChanges) {
      String value = change instanceof Action.SetVariable set ? set.value() : null;
      facts = facts.with(facts.variables().with(change.name(), value));
    }
    diagnosis = Diagnosis.of(facts, ignored);
    return diagnosis;
  }

  private List<Repair> untried(Repairer repairer) {
    return repairer.repairsFor(diagnosis, ids).stream()
        .filter(repair -> tried.stream().noneMatch(repair::isLike))
        .toList();
  }

  private String closing(String ifUnchanged) {
    long done = endings.stream().filter(kind -> kind == Repairer.Ending.Kind.DONE).count();
    boolean hook =
        tried.stream()
            .flatMap(repair -> repair.actions().stream())
            .anyMatch(Action.SetVariable.class::isInstance);
    return done == 0
        ? ifUnchanged
        : (done == 1 ? "1 fix" : done + " fixes")
            + " made."
            + (hook || !kernelChanges.isEmpty() ? " Restart Python and any notebook." : "")
            + " To undo: "
            + undoCommand();
  }

  /** Shows what is left to the user, apart from the repairs that are only planned. */
  private int close(List<Repair> planned, String closing) {
    Facts facts = diagnosis.facts();
    List<Finding> left = left(planned);
    // Without --build, only what plain `check` reports counts.
    List<Finding> unasked =
        left.stream()
            .filter(finding -> ids.isEmpty() && !call.has("--build"))
            .filter(finding -> finding.aboutBuilds() && finding.pkg() == null)
            .toList();
    List<Finding> shown =
        left.stream()
            .filter(finding -> !unasked.contains(finding))
            .map(this::withoutTried)
            .toList();
    FindingsText findings = ProfileEdits.text(call.host(), screen, facts);
    for (Finding finding : shown) {
      screen.end();
      findings.finding(finding, call.has("-v"));
    }
    findings.unknown(diagnosis.unknown().stream().filter(Gap::decisive).toList());
    screen.end();
    screen.paragraph("", closing);
    if (!unasked.isEmpty()) {
      screen.next(
          "To see " + Words.count(unasked.size(), "more fault") + " in compiling extensions:",
          CauseContext.of(facts).command("check") + " --build");
    }
    if (!shown.isEmpty()) {
      screen.paragraph(
          "",
          Words.count(shown.size(), "fault")
              + " left for you, as shown above."
              + readOnlyHint(shown));
    }
    if (!planned.isEmpty()) {
      screen.paragraph("", "Next: run the same command without --dry-run.");
    } else if (!shown.isEmpty()) {
      findings.nextStep(shown.getFirst(), "run `" + CauseContext.of(facts).command("check") + "`");
    } else {
      proof(unasked);
    }
    printJson(left.stream().filter(finding -> !unasked.contains(finding)).toList());
    // A repair that no finding stands for was asked for by name, and nothing else says that it
    // failed.
    boolean refused =
        attempts.stream()
            .map(FixJson.Attempt::preview)
            .anyMatch(
                preview ->
                    preview.problem() != null
                        && preview.repair().finding() == null
                        && ids.contains(preview.repair().cause()));
    if (endings.contains(Repairer.Ending.Kind.FAILED)
        || refused
        || (tried.isEmpty() && diagnosis.verdict() == Verdict.UNKNOWN)) {
      return Command.CANNOT;
    }
    return endings.contains(Repairer.Ending.Kind.TAKEN_BACK)
            || shown.stream().anyMatch(Finding::isError)
        ? Command.FAULT
        : Command.OK;
  }

  /** A repair that was just tried is not offered again. */
  private Finding withoutTried(Finding finding) {
    return tried.stream().noneMatch(repair -> repair.cause().equals(finding.id()))
        ? finding
        : finding.withRemedies(finding.remedies().stream().map(Remedy::withoutActions).toList());
  }

  /** The last line where nothing that was asked for is left to do. */
  private void proof(List<Finding> unasked) {
    CauseContext context = CauseContext.of(diagnosis.facts());
    if (diagnosis.findings().stream().anyMatch(each -> each.isError() && !unasked.contains(each))) {
      screen.next("To see what else is wrong:", context.command("check"));
    } else {
      boolean here = !context.isAssumed() && context.hasGpu();
      screen.next(
          "To prove that PyTorch works" + (here ? ":" : ", on a machine with the GPU:"),
          "rocvet test" + context.pythonOption());
    }
  }

  private String readOnlyHint(List<Finding> left) {
    PythonEnvironment environment = diagnosis.facts().python().environment();
    return environment != null
            && !environment.writable()
            && left.stream().anyMatch(finding -> finding.remedy().automatic())
        ? " You cannot write to this environment, but `rocvet run"
            + CauseContext.of(diagnosis.facts()).pythonOption()
            + "` needs no change to it."
        : "";
  }
}
