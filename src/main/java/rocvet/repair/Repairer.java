package rocvet.repair;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.Recheck;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.python.TorchFingerprint;

/** Makes and takes back the repairs of one Python environment. */
public final class Repairer {
  private final Host host;
  private final Disk disk;
  private final Path prefix;
  private final Journal journal;
  private final Undoer undoer;

  /**
   * What a repair would do.
   *
   * @param variables what the start-up hook or kernel.json will set, or cease to
   * @param problem why it cannot be made; null if it can
   */
  public record Preview(
      Repair repair,
      List<String> reasons,
      List<Edit> edits,
      List<Action> variables,
      @Nullable String problem) {}

  /** How a repair or an undo ended. The text says why, if it did not go as planned. */
  public record Ending(Kind kind, String text) {
    static final Ending DONE = new Ending(Kind.DONE, "");

    static Ending failed(IOException failure) {
      return new Ending(Kind.FAILED, describe(failure));
    }

    /** Only DONE leaves a change behind. */
    public enum Kind {
      DONE,
      NEEDLESS,
      TAKEN_BACK,
      REFUSED,
      FAILED
    }
  }

  public Repairer(Host host, Disk disk, Path prefix) {
    this.host = host;
    this.disk = disk;
    this.prefix = prefix;
    journal = new Journal(host, disk, prefix);
    undoer = new Undoer(host, disk, journal);
  }

  public Journal journal() {
    return journal;
  }

  public Undoer undoer() {
    return undoer;
  }

  /** What the diagnosis asks for, and the links that an earlier CMake repair needs. */
  public List<Repair> repairsFor(Diagnosis diagnosis, List<String> ids) {
    List<Repair> repairs = new ArrayList<>(Repair.allFor(diagnosis, ids));
    SmiRepair.ifAsked(host, diagnosis.facts(), ids).ifPresent(repairs::add);
    List<DeadPath.StandIn> links =
        diagnosis.facts().torch().map(new SonameLinks(host)::librariesToLink).orElse(List.of());
    String cause = Catalog.HARDCODED_ROCM_PATH.id();
    if (!links.isEmpty()
        && (ids.isEmpty() || ids.contains(cause))
        && repairs.stream().noneMatch(repair -> repair.cause().equals(cause))) {
      String summary = "a link that PyTorch's fixed CMake files need is missing or out of date";
      repairs.add(new Repair(cause, summary, null, List.of(), links));
    }
    return repairs;
  }

  /** Each as it would be after those before it. Nothing is written. */
  public List<Preview> preview(Facts facts, List<Repair> repairs) {
    Map<Path, Edit> pending = new HashMap<>();
    List<Preview> previews = new ArrayList<>();
    for (Repair repair : repairs) {
      try {
        Preview preview = stage(facts, repair, pending);
        preview.edits().forEach(edit -> pending.put(edit.change().path(), edit));
        previews.add(preview);
      } catch (IOException e) {
        previews.add(new Preview(repair, List.of(), List.of(), List.of(), IoErrors.describe(e)));
      }
    }
    return previews;
  }

  /** Applies it if a fresh check still asks for it, checks again, and takes it back if need be. */
  public Ending apply(Repair agreed, Supplier<Diagnosis> check) {
    return apply(agreed, check, null);
  }

  /** Likewise as a part of the install that has that folder, with which it is undone. */
  public Ending apply(Repair agreed, Supplier<Diagnosis> check, @Nullable Path install) {
    try (Closeable _ = journal.lock()) {
      Diagnosis before = check.get();
      Optional<Repair> repair =
          repairsFor(before, List.of(agreed.cause())).stream().filter(agreed::isLike).findFirst();
      if (repair.isEmpty()) {
        return new Ending(
            Ending.Kind.NEEDLESS, "things have changed since the plan, and it no longer applies");
      }
      List<Edit> edits = stage(before.facts(), repair.get(), Map.of()).edits();
      Journal.Item item =
          journal.add(agreed.cause(), agreed.summary(), edits, madeFor(before.facts()), install);
      try {
        for (Edit edit : edits) {
          make(edit);
        }
      } catch (IOException e) {
        return takeBack(item, before, Ending.Kind.FAILED, describe(e));
      }
      Finding finding = repair.get().finding();
      // A running kernel keeps its variables until it is restarted, so no check can see the effect.
      boolean later =
          KernelJson.isRunning(before.facts()) && !repair.get().forKernel(before.facts()).isEmpty();
      Optional<String> objection =
          finding == null || later
              ? Optional.empty()
              : Recheck.objection(finding, before, check.get());
      return objection.isEmpty()
          ? Ending.DONE
          : takeBack(item, before, Ending.Kind.TAKEN_BACK, objection.get());
    } catch (IOException e) {
      return new Ending(
          Ending.Kind.FAILED,
          describe(e)
              + ". Nothing was changed, as it could not be recorded in "
              + journal.folder()
              + "; set XDG_STATE_HOME to use another folder");
    }
  }

  /**
   * Swaps the packages and makes the edits, all or nothing. The caller holds the journal's lock,
   * and finishes the install's folder once nothing more is to be done.
   */
  public Ending install(PackageSwap swap, List<Edit> edits) {
    Journal.Item item;
    try {
      item =
          journal.add(
              Journal.INSTALL, swap.manifest().summary(), edits, null, swap.folder().path());
    } catch (IOException e) {
      return new Ending(Ending.Kind.TAKEN_BACK, describe(e));
    }
    try {
      swap.folder().write(disk, swap.manifest());
      swap.move();
      for (Edit edit : edits) {
        make(edit);
      }
      return Ending.DONE;
    } catch (IOException e) {
      Ending undone = undoer.undoLocked(item);
      return undone.kind() == Ending.Kind.DONE
          ? new Ending(Ending.Kind.TAKEN_BACK, describe(e))
          : new Ending(
              Ending.Kind.FAILED, describe(e) + ". It could not be undone (" + undone.text() + ")");
    }
  }

  public static String describe(IOException failure) {
    return (failure instanceof FileSystemException named && named.getFile() != null
            ? named.getFile() + ": "
            : "")
        + IoErrors.describe(failure);
  }

  private Journal.@Nullable MadeFor madeFor(Facts facts) {
    return facts
        .torch()
        .flatMap(
            torch ->
                TorchFingerprint.of(host, torch.path())
                    .map(fingerprint -> new Journal.MadeFor(torch.path(), fingerprint)))
        .orElse(null);
  }

  private Ending takeBack(Journal.Item item, Diagnosis before, Ending.Kind kind, String why) {
    Ending undone = undoer.undoLocked(item);
    return undone.kind() == Ending.Kind.DONE
        ? new Ending(kind, why)
        : new Ending(
            Ending.Kind.FAILED,
            why
                + ". It could not be undone ("
                + undone.text()
                + "); `rocvet undo"
                + CauseContext.of(before.facts()).pythonOption()
                + "` tries again");
  }

  private Preview stage(Facts facts, Repair repair, Map<Path, Edit> pending) throws IOException {
    List<Edit> edits = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    List<Action> variables = new ArrayList<>();
    for (Action action : repair.actions()) {
      switch (action) {
        case Action.RedirectLibraries redirect -> {
          edits.addAll(CmakeEdits.of(host, facts, prefix, redirect.paths()));
          reasons.addAll(CmakeEdits.reasons(redirect.paths()));
        }
        case Action.ClearExecutableStack clear -> {
          Edit edit =
              ExecutableStackFlag.clearing(host, disk, Edit.own(host, clear.library(), prefix));
          if (!edits.contains(edit)) {
            edits.add(edit);
          }
        }
        case Action.RemoveLink remove -> edits.add(new SonameLinks(host).removal(remove.link()));
        case Action.RenewGuard _ -> edits.addAll(new PipGuardEdits(host, prefix).renewing(facts));
        default -> variables.add(action);
      }
    }
    if (!repair.links().isEmpty()) {
      edits.addAll(new SonameLinks(host).edits(repair.links()));
      reasons.add(
          "A C++ program asks for a library by its name with a version (SONAME). The new link"
              + " stops working when this PyTorch is removed.");
    }
    Path own = host.real(prefix);
    if (edits.stream().anyMatch(edit -> !edit.change().path().startsWith(own))) {
      reasons.add(
          "This changes files outside this environment, and so every environment that uses them."
              + " Only `rocvet undo` in this environment can undo it.");
    }
    List<Action.VariableChange> forKernel = repair.forKernel(facts);
    if (!forKernel.isEmpty()) {
      variables.removeAll(forKernel);
      edits.add(KernelJson.edit(host, facts, forKernel, pending));
      forKernel.stream().map(KernelJson::reason).forEach(reasons::add);
    }
    if (variables.isEmpty() && !repair.isHookUpdate()) {
      return new Preview(repair, reasons, edits, List.copyOf(forKernel), null);
    }
    if (repair.cause().equals(SmiRepair.CAUSE) && !repair.isHookUpdate()) {
      SmiRepair.requirePossible(host, facts);
    }
    HookEdits hook = new HookEdits(host, facts, pending);
    edits.addAll(hook.edits(repair.cause(), variables));
    reasons.addAll(hook.reasons());
    List<Action> all = Stream.concat(forKernel.stream(), hook.variables().stream()).toList();
    return new Preview(repair, reasons, edits, all, null);
  }

  private void make(Edit edit) throws IOException {
    Journal.Change change = edit.change();
    Path path = change.path();
    // The lock keeps out rocvet's other runs, but not an installer.
    if (change.stackFlagAt() == null && !FileState.at(host, disk, path).isLike(change.before())) {
      throw new IOException(path + " was changed by another program just now");
    }
    journal.execute(change, false, edit.newBytes());
  }
}
