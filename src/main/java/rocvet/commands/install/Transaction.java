package rocvet.commands.install;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.cli.Invocation;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Finding;
import rocvet.host.FileTree;
import rocvet.host.Host;
import rocvet.host.process.ChildProcess;
import rocvet.repair.Distribution;
import rocvet.repair.Edit;
import rocvet.repair.InstallFolder;
import rocvet.repair.Manifest;
import rocvet.repair.PackageSwap;
import rocvet.repair.RelocatableScripts;
import rocvet.repair.Repairer;
import rocvet.repair.SwapPlanner;
import rocvet.survey.files.DistInfo;
import rocvet.text.Words;

/**
 * Fetches a plan, judges it, and swaps it in: all of it or nothing. While it is open, Ctrl-C clears
 * away a download, waits for a swap, and says where that leaves the user.
 */
final class Transaction implements AutoCloseable {
  private final Invocation call;
  private final Host host;
  private final InstallText text;
  private final @Nullable NewVenv venv;
  private final Thread onSignal = new Thread(this::interrupted);
  private @Nullable InstallFolder folder;
  private String undo = "";
  private boolean stopped;

  /** The new venv, if there is one, is removed again unless the install comes about. */
  Transaction(Invocation call, InstallText text, @Nullable NewVenv venv) {
    this.call = call;
    this.text = text;
    this.venv = venv;
    host = call.host();
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  /** Leaves the install unfinished, for its settings are still to come. */
  Manifest run(Repairer repairer, Facts facts, InstallText.Shown agreed, Installed installed) {
    PythonEnvironment environment = Objects.requireNonNull(facts.python().environment());
    Path site = Destination.site(host, facts);
    PackageTool tool = PackageTool.of(call.terminal(), facts.python());
    try (Closeable _ = repairer.journal().lock()) {
      for (InstallFolder earlier : InstallFolder.all(host, environment)) {
        earlier.discard();
      }
      requireUnchanged(
          infosIn(site).equals(installed.own().stream().map(Distribution::info).toList()));
      InstallFolder own = begin(site, CauseContext.of(facts).pythonOption());
      Requirements rest = agreed.requirements();
      OtherPackages others = new OtherPackages(rest, agreed.plan(), installed, tool, own);
      Plan plan = agreed.plan();
      if (!rest.packages().isEmpty()) {
        text.working("Asking " + tool.name() + " what " + rest.label() + " needs.");
        plan = others.complete(plan);
      }
      if (!plan.pins().isEmpty() || !rest.packages().isEmpty()) {
        text.working("Fetching with " + tool.name() + ". Nothing changes until all of it is here.");
      }
      SwapPlanner planner = new SwapPlanner(own, site, plan.leaving(installed, List.of()));
      List<Distribution> arriving = Fetcher.fetch(plan, rest, installed, tool, own);
      if (!rest.others().isEmpty()) {
        judge(own, plan, installed, arriving);
        others.fetch(plan, arriving);
        arriving = Fetcher.all(plan, rest, installed, own);
      }
      if (own.stagedSite().isEmpty()) {
        new FileTree(host).makeFolders(own.staging().resolve("lib/python3/site-packages"));
      }
      RelocatableScripts.anchor(own);
      List<Distribution> leaving = plan.leaving(installed, arriving);
      SwapPlanner.Draft draft = planner.draft(leaving, summary(plan, rest, installed));
      if (rest.others().isEmpty()) {
        judge(own, plan, installed, arriving);
      }
      List<Distribution> after = new ArrayList<>(installed.own());
      after.removeAll(leaving);
      after.addAll(arriving);
      List<Edit> edits = agreed.lasting().edits(after, tool, own, installed.python());
      PackageSwap swap = draft.finish();
      requireUnchanged(swap.found().equals(installed.own()));
      commit(repairer, swap, edits);
      text.swapped(swap.manifest(), edits);
      return swap.manifest();
    } catch (IOException e) {
      throw Refusal.failed(Repairer.describe(e) + ".");
    }
  }

  synchronized InstallFolder folder() {
    return Objects.requireNonNull(folder);
  }

  /** Whether the environment is other than it was. */
  synchronized boolean hasChanged() {
    return folder != null && folder.hasManifest();
  }

  @Override
  public void close() {
    clearAway();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException e) {
      // The process is ending, and the hook has the last word.
    }
  }

  private synchronized InstallFolder begin(Path site, String pythonOption) throws IOException {
    requireRunning();
    undo = "rocvet undo install" + pythonOption;
    folder = InstallFolder.create(host, site);
    return folder;
  }

  private synchronized void commit(Repairer repairer, PackageSwap swap, List<Edit> edits) {
    requireRunning();
    Repairer.Ending ending = repairer.install(swap, edits);
    switch (ending.kind()) {
      case DONE -> {}
      case TAKEN_BACK -> throw Refusal.failed(ending.text() + ".");
      default -> throw Refusal.failed(ending.text() + ". Your old packages are safe:", undo);
    }
  }

  private void judge(InstallFolder own, Plan plan, Installed installed, List<Distribution> arriving)
      throws IOException {
    if (plan.torch().isEmpty()) {
      return;
    }
    Diagnosis fetched = BuildFaults.checkFetched(call, own, plan, installed.python());
    List<Finding> faults =
        BuildFaults.among(fetched.findings(), arriving.stream().map(Distribution::name).toList());
    if (!faults.isEmpty()) {
      Finding fault = faults.getFirst();
      throw Refusal.because(
          "The fetched torch "
              + plan.torch().orElseThrow()
              + " would not work here: "
              + fault.summary()
              + " ("
              + fault.id()
              + "; "
              + fault.evidence().stream().map(each -> each.fact()).collect(Collectors.joining("; "))
              + "). Choose another with --torch, --nightly or --index-url.");
    }
  }

  private List<Path> infosIn(Path site) {
    return DistInfo.in(host, site, _ -> true).stream().map(DistInfo::path).toList();
  }

  /** The lock keeps out rocvet's other runs, but not pip. */
  private static void requireUnchanged(boolean same) {
    if (!same) {
      throw Refusal.failed(
          "Another program has changed the packages since the plan. Run this again.");
    }
  }

  private void requireRunning() {
    if (stopped) {
      throw Refusal.failed("It was stopped.");
    }
  }

  private static String summary(Plan plan, Requirements rest, Installed installed) {
    if (plan.pins().isEmpty()) {
      return rest.packages().isEmpty() ? "the ROCm build in the project's files" : rest.label();
    }
    return Words.and(
        plan.pins().stream()
            .filter(pin -> plan.torch().isEmpty() || pin.name().equals("torch"))
            .map(
                pin ->
                    InstallText.pin(pin)
                        + installed
                            .find(pin.name())
                            .map(old -> " in place of " + old.version())
                            .orElse(""))
            .toList());
  }

  private synchronized void clearAway() {
    try {
      if (folder != null) {
        folder.discard();
      }
    } catch (IOException e) {
      // The next install or undo removes it.
    }
    if (venv != null && !hasChanged()) {
      venv.remove();
    }
  }

  private void interrupted() {
    ChildProcess.stopAll();
    synchronized (this) {
      stopped = true;
      clearAway();
      call.terminal()
          .complain(
              hasChanged()
                  ? "stopped after the packages were replaced; `"
                      + undo
                      + "` puts the old ones back"
                  : "stopped; nothing was changed");
    }
  }
}
