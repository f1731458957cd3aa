package rocvet.commands.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.Reinstall;
import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Invocation;
import rocvet.commands.install.InstallReport.Result;
import rocvet.commands.test.TrialProgress;
import rocvet.commands.test.TrialText;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.Trait;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Verdict;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.output.FindingsText;
import rocvet.output.Json;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.InstallFolder;
import rocvet.repair.Journal;
import rocvet.repair.Manifest;
import rocvet.repair.Repair;
import rocvet.repair.Repairer;
import rocvet.survey.Survey;
import rocvet.text.Shell;
import rocvet.trial.Trial;
import rocvet.trial.TrialResult;

/** One run of {@code rocvet install}: plan, ask, swap, fix, prove, and go back if need be. */
public final class InstallSession {
  private static final String UNCHANGED = "Nothing was changed.";

  private final Invocation call;
  private final Host host;
  private final Screen screen;
  private final InstallText text;
  private final InstallRequest request;
  private final InstallReport report = new InstallReport();
  private Survey.Request subject;
  private Diagnosis diagnosis;
  private boolean changed;

  public InstallSession(Invocation call, Screen screen, InstallRequest request) {
    this.call = call;
    this.screen = screen;
    this.request = request;
    host = call.host();
    text = new InstallText(call.terminal(), screen);
    // A dry run starts a Python that was merely found only if it has to ask an index.
    boolean looks = call.has("--dry-run") && request.index() == null && !request.nightly();
    subject = call.request().to(looks ? Survey.Purpose.LOOK : Survey.Purpose.TEST);
    if (request.venv() != null && isVenv(request.venv())) {
      subject = subjectIn(request.venv());
    }
    diagnosis = Diagnosis.of(call.survey(subject), call.ignored());
  }

  /** Returns the exit status. */
  public int run() {
    RepairText.announceEnvironment(diagnosis.facts(), screen);
    return runAnnounced();
  }

  /** Likewise, where the screen has named the environment already. */
  public int runAnnounced() {
    try {
      return install();
    } catch (Refusal refusal) {
      report.result = refusal.status() == Command.FAULT ? Result.REFUSED : Result.FAILED;
      report.advice = refusal.advice();
      Remedy told =
          changed
              ? refusal.advice()
              : refusal.advice().withText(UNCHANGED + " " + refusal.advice().text());
      if (refusal.status() == Command.FAULT) {
        text.advice(told);
      } else {
        call.terminal().out().flush();
        call.terminal().complain(told.text());
        told.commands()
            .forEach(line -> call.terminal().printError("    " + Screen.printable(line) + "\n"));
      }
      return refusal.status();
    }
  }

  /** Whether the new packages are in place. */
  public boolean isDone() {
    return report.result == Result.DONE;
  }

  public void write(Json json) {
    report.write(json, diagnosis);
  }

  private int install() {
    PythonEnvironment environment = environment();
    NewVenv venv =
        request.venv() == null || isVenv(request.venv()) ? null : new NewVenv(host, request.venv());
    if (venv == null && environment.unfinishedInstall() != null) {
      throw Refusal.because(
          "An earlier install was left half done. Take that back first, and then run this again.",
          undo("install"));
    }
    Facts facts = venv == null ? diagnosis.facts() : inNewVenv(diagnosis.facts());
    Path site = venv == null ? Destination.site(host, facts) : venv.folder();
    Installed installed =
        venv == null
            ? Installed.read(host, environment, site)
            : new Installed(List.of(), Map.of(), environment.version());
    Requirements wanted = Requirements.read(host, request, environment.version());
    Path prefix = venv == null ? environment.prefix() : venv.folder();
    UvProject project = UvProject.of(host, prefix).orElse(null);
    Plan plan =
        new Planner(facts, diagnosis.findings(), installed, request, wanted, project, this::tool)
            .plan();
    Lasting lasting =
        new Lasting(
            host,
            prefix,
            venv != null || InstallFolder.baseOf(site).equals(host.real(prefix)),
            plan,
            request.pin(),
            PackageTool.findUv(host, environment.interpreter()).isPresent());
    if (plan.pins().isEmpty()
        && wanted.isMetBy(host, installed)
        && !(lasting.editsProject()
            && diagnosis.findings().stream().anyMatch(Catalog.LOCKFILE_RESTORES_CUDA::is))) {
      return onlySettings();
    }
    if (venv == null) {
      Destination.require(host, facts, site, plan, request);
    } else {
      text.newVenv(venv.folder());
    }
    lasting.require(installed);
    InstallText.Shown shown = show(plan, wanted, lasting, installed, site, venv);
    if (!agreed("Install?")) {
      return call.has("--dry-run") ? Command.OK : Command.FAULT;
    }
    try (Transaction transaction = new Transaction(call, text, venv)) {
      try {
        if (venv != null) {
          venv.make(environment);
          subject = subjectIn(venv.folder());
          site = Destination.site(host, check().facts());
          installed = Installed.read(host, environment(), site);
        }
        return carryOut(transaction, shown, installed);
      } finally {
        changed = transaction.hasChanged();
      }
    }
  }

  private InstallText.Shown show(
      Plan plan,
      Requirements wanted,
      Lasting lasting,
      Installed installed,
      Path site,
      @Nullable NewVenv venv) {
    List<String> notes = new ArrayList<>(plan.notes());
    if (venv == null && environment().kind() == PythonEnvironment.Kind.SYSTEM) {
      notes.add(
          "This is the system's Python. To leave it as it is, add --venv "
              + Reinstall.NEW_VENV
              + ".");
    }
    notes.addAll(lasting.notes(wanted, installed));
    if (wanted.isBlank()) {
      notes.add(wanted.label() + " lists no package for this system.");
    }
    long free = host.freeSpace(site);
    report.shown =
        new InstallText.Shown(
            plan,
            wanted,
            lasting,
            venv == null ? tool().name() : "pip",
            plan.leaving(installed, List.of()),
            free,
            notes);
    String python =
        venv == null
            ? CauseContext.of(diagnosis.facts()).pythonOption()
            : " --python " + Shell.quote(venv.folder());
    text.plan(
        report.shown,
        whyNoTest().isEmpty(),
        "rocvet undo install" + python,
        "rocvet undo --forget" + python);
    // A mirror's wheels may be of any size, and a file system may not tell its own.
    if (request.index() == null && free > 0 && free < plan.download()) {
      throw Refusal.failed(
          "The disk has too little room. Free some, or make an environment on another disk with"
              + " --venv.");
    }
    return report.shown;
  }

  private int carryOut(Transaction transaction, InstallText.Shown shown, Installed installed) {
    Repairer repairer = repairer();
    Manifest manifest = transaction.run(repairer, diagnosis.facts(), shown, installed);
    report.manifest = manifest;
    report.result = Result.DONE;
    report.undo = undo("install");
    try {
      settle(repairer, transaction.folder().path());
      transaction.folder().finish();
    } catch (IOException e) {
      throw Refusal.failed(Repairer.describe(e) + ". Your old packages are safe:", undo("install"));
    }
    // A project's own CUDA add-on would fail with any build.
    List<String> added =
        manifest.added().stream()
            .map(Manifest.Dist::name)
            .filter(Fetcher::isOnlyOnItsIndex)
            .toList();
    List<Finding> faults = BuildFaults.among(diagnosis.findings(), added);
    TrialResult trial = faults.isEmpty() && whyNoTest().isEmpty() ? test() : null;
    if (trial == null) {
      showFindings();
    } else {
      faults = BuildFaults.among(trial.findings(), added);
    }
    if (!faults.isEmpty() && Consent.isGiven(call, screen, "The new build is at fault. Go back?")) {
      return goBack(repairer, transaction.folder().path(), faults.getFirst());
    }
    boolean broken = trial != null && trial.verdict() == Verdict.BROKEN;
    int status = broken ? Command.FAULT : call.status(diagnosis.verdict(), List.of());
    screen.end();
    screen.line(
        InstallText.outcome(shown)
            + (status == Command.OK ? "." : ", but see what is left above.")
            + " Restart Python and notebook kernels. To take back: "
            + undo("install"));
    if (request.venv() != null) {
      screen.line("To use it: source " + Shell.quote(request.venv().resolve("bin/activate")));
    }
    if (status == Command.OK) {
      whyNoTest().ifPresent(screen::line);
    }
    return status;
  }

  /** Where no package is needed, what is left is what {@code fix} would do. */
  private int onlySettings() {
    Repairer repairer = repairer();
    List<Repairer.Preview> previews =
        repairer.preview(diagnosis.facts(), repairs(repairer)).stream()
            .filter(preview -> preview.problem() == null)
            .toList();
    if (!previews.isEmpty()) {
      text.repairs(previews);
      if (!agreed("Fix that?")) {
        return call.has("--dry-run") ? Command.OK : Command.FAULT;
      }
      settle(repairer, null);
    }
    report.result = report.repaired.isEmpty() ? Result.NEEDLESS : Result.DONE;
    report.undo = report.repaired.isEmpty() ? null : undo("");
    showFindings();
    screen.end();
    screen.line(
        "There is nothing to install: torch "
            + diagnosis.facts().torch().orElseThrow().version()
            + " is a ROCm build"
            + (diagnosis.verdict() == Verdict.OK
                ? " that fits. To prove it: rocvet test"
                    + CauseContext.of(diagnosis.facts()).pythonOption()
                : ". See what is left above."));
    return call.status(diagnosis.verdict(), List.of());
  }

  /** Makes the repairs that the torch now needs, until no new one turns up. */
  private void settle(Repairer repairer, @Nullable Path install) {
    List<Repair> tried = new ArrayList<>();
    for (check(); ; ) {
      Optional<Repair> next =
          repairs(repairer).stream()
              .filter(each -> tried.stream().noneMatch(each::isLike))
              .findFirst();
      if (next.isEmpty()) {
        return;
      }
      tried.add(next.get());
      Repairer.Ending ending = repairer.apply(next.get(), this::check, install);
      RepairText.ending(screen, "fixed", next.get().cause(), ending);
      if (ending.kind() == Repairer.Ending.Kind.DONE) {
        report.repaired.add(next.get().cause());
      } else {
        check();
      }
    }
  }

  private List<Repair> repairs(Repairer repairer) {
    return repairer.repairsFor(diagnosis, List.of()).stream()
        .filter(repair -> repair.finding() != null && !repair.finding().aboutBuilds())
        .toList();
  }

  private TrialResult test() {
    Facts facts = diagnosis.facts();
    TrialText trialText = new TrialText(screen, false);
    TrialProgress progress = new TrialProgress(call.terminal(), trialText);
    screen.end();
    TrialResult result =
        Trial.run(
            subject.hostToRunOn(host), facts.withoutAssumed(), Trial.Request.DEFAULT, progress);
    progress.clear();
    trialText.result(result, facts);
    report.trial = result;
    return result;
  }

  /** The words on a test that is left out; empty if it is to be run. */
  private Optional<String> whyNoTest() {
    String test = "rocvet test" + CauseContext.of(diagnosis.facts()).pythonOption();
    if (call.has("--no-test")) {
      return Optional.of("To prove it: " + test);
    }
    CauseContext real = CauseContext.of(diagnosis.facts().withoutAssumed());
    Diagnosis here =
        diagnosis.facts().assumed().isEmpty()
            ? diagnosis
            : Diagnosis.of(real.facts(), call.ignored());
    boolean usable =
        !real.inUse().isEmpty()
            && CauseContext.of(diagnosis.facts()).wantedTargets().containsAll(real.wantedTargets())
            && here.findings().stream()
                .noneMatch(found -> found.isError() && Catalog.of(found).has(Trait.HIDES_THE_GPU));
    return usable
        ? Optional.empty()
        : Optional.of(
            "No such GPU can be used here, so nothing was run. Where there is one: " + test);
  }

  private int goBack(Repairer repairer, Path folder, Finding fault) {
    Repairer.Ending ending;
    try {
      Journal.Item item =
          repairer.journal().items().stream()
              .filter(each -> each.isInstall() && folder.equals(each.install()))
              .findFirst()
              .orElseThrow(() -> new IOException("another run has undone it"));
      ending = repairer.undoer().undo(item);
    } catch (IOException e) {
      ending = new Repairer.Ending(Repairer.Ending.Kind.FAILED, Repairer.describe(e));
    }
    if (ending.kind() != Repairer.Ending.Kind.DONE) {
      throw Refusal.failed(
          "It could not be taken back: " + ending.text() + ". Try again:", undo("install"));
    }
    check();
    report.result = Result.TAKEN_BACK;
    report.undo = null;
    report.advice =
        Remedy.of(
            "The install was taken back, and all is as before: "
                + fault.summary()
                + ". Choose another build with --torch, --nightly or --index-url.");
    text.advice(report.advice);
    return Command.FAULT;
  }

  private void showFindings() {
    FindingsText findings = new FindingsText(screen, diagnosis.facts());
    findings.findings(diagnosis.findings(), false);
    findings.unknown(diagnosis.unknown().stream().filter(Gap::decisive).toList());
  }

  private boolean agreed(String question) {
    if (call.has("--dry-run")) {
      screen.end();
      screen.line("Nothing was changed: this was a dry run. To do it, leave out --dry-run.");
      return false;
    }
    boolean agreed = Consent.isGiven(call, screen, question);
    if (!agreed) {
      screen.line(UNCHANGED);
    }
    return agreed;
  }

  /** The install that is under way is no fault to itself. */
  private Diagnosis check() {
    Facts facts = call.survey(subject);
    diagnosis =
        Diagnosis.of(
            facts.with(facts.variables(), facts.installs(), facts.python().withInstallFinished()),
            call.ignored());
    return diagnosis;
  }

  private static Facts inNewVenv(Facts facts) {
    return facts.with(facts.variables(), facts.installs(), facts.python().withOnlyCompanions());
  }

  private boolean isVenv(Path folder) {
    return host.exists(folder.resolve("pyvenv.cfg"));
  }

  private Survey.Request subjectIn(Path venv) {
    return new Survey.Request(venv.toString(), null, subject.assumed(), false, subject.purpose());
  }

  private PythonEnvironment environment() {
    return Objects.requireNonNull(diagnosis.facts().python().environment());
  }

  private PackageTool tool() {
    return PackageTool.of(call.terminal(), diagnosis.facts().python());
  }

  private Repairer repairer() {
    return new Repairer(host, new Disk(host), environment().prefix());
  }

  private String undo(String id) {
    return ("rocvet undo " + id).strip() + CauseContext.of(diagnosis.facts()).pythonOption();
  }
}
