package rocvet.commands.undo;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Invocation;
import rocvet.diagnosis.Catalog;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.host.Disk;
import rocvet.host.IoErrors;
import rocvet.output.Mark;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.FileState;
import rocvet.repair.InstallFolder;
import rocvet.repair.Journal;
import rocvet.repair.Repairer;
import rocvet.repair.Undoer;
import rocvet.repair.UnjournaledFiles;
import rocvet.text.BadInputException;
import rocvet.text.Words;

/** One run of {@code rocvet undo}: what the journal records, and then rocvet's other files. */
final class UndoSession {
  private static final String DRY_RUN =
      "Nothing was changed: this was a dry run. To do it, leave out --dry-run.";
  private static final String DECLINED =
      "Nothing was changed. To do it, run this command again and answer y.";

  private final Invocation call;
  private final Screen screen;
  private final UndoText text;
  private final Facts facts;
  private final UnjournaledFiles unjournaled;
  private final List<InstallFolder> folders;
  private @Nullable Repairer repairer;
  private List<Journal.Item> items = List.of();
  private List<Undoer.Step> steps = List.of();

  /** Why the journal is of no use; rocvet's own files are removed all the same. */
  private @Nullable BadInputException noJournal;

  UndoSession(Invocation call, Screen screen, Facts facts) {
    PythonEnvironment environment = RepairText.announceEnvironment(facts, screen);
    this.call = call;
    this.screen = screen;
    this.facts = facts;
    text = new UndoText(screen, "rocvet undo --forget" + CauseContext.of(facts).pythonOption());
    Disk disk = new Disk(call.host());
    unjournaled = new UnjournaledFiles(call.host(), disk, facts);
    folders = InstallFolder.all(call.host(), environment);
    try {
      repairer = new Repairer(call.host(), disk, environment.prefix());
      items = repairer.undoer().items(folders);
    } catch (IOException e) {
      noJournal = unreadable(e);
    } catch (BadInputException e) {
      noJournal = e;
    }
  }

  int list(boolean json) {
    requireJournal();
    plan(items);
    Path folder = Objects.requireNonNull(repairer).journal().folder();
    List<Path> unrecorded = unrecorded();
    List<Undoer.Packages> kept =
        steps.reversed().stream().flatMap(step -> Stream.ofNullable(step.packages())).toList();
    if (json) {
      call.printJson(out -> UndoText.journal(out, folder, items, kept, unrecorded));
    } else if (items.isEmpty()) {
      screen.line("rocvet has no record of a fix in this environment.");
    } else {
      screen.status("Journal", Mark.NEUTRAL, folder.toString());
      items.forEach(item -> text.item(item, kept));
    }
    text.leftovers(unrecorded, "");
    if (items.isEmpty() && unrecorded.isEmpty()) {
      pointToCheck();
    } else {
      screen.end();
      screen.next("To undo all of this:", command("undo"));
    }
    return Command.OK;
  }

  /** With no id, everything. */
  int undo(@Nullable String id) {
    plan(id == null ? items : named(id));
    List<Path> unrecorded = id == null ? unrecorded() : List.of();
    List<InstallFolder> unused = id == null || id.equals(Journal.INSTALL) ? unused() : List.of();
    if (steps.isEmpty() && unrecorded.isEmpty() && unused.isEmpty()) {
      requireJournal();
      screen.line(
          id == null
              ? "rocvet has no record of a fix in this environment."
              : "rocvet has no record of a fix called " + id + ".");
      if (id == null) {
        nameTheRest();
        pointToCheck();
      } else {
        screen.next("To list the fixes:", command("undo") + " --list");
      }
      return Command.OK;
    }
    steps.forEach(text::step);
    text.leftovers(unrecorded, "remove ");
    text.unused(unused);
    List<Undoer.Step> possible =
        steps.stream().filter(step -> step.refusal() == null || !step.changes().isEmpty()).toList();
    boolean whole = steps.stream().allMatch(step -> step.refusal() == null);
    int count = possible.size() + (unrecorded.isEmpty() ? 0 : 1) + (unused.isEmpty() ? 0 : 1);
    // The torch that stays needs its settings, and earlier repairs may lie with the one aside.
    boolean stuck =
        steps.stream().anyMatch(step -> step.item().isInstall() && step.refusal() != null);
    if (call.has("--dry-run") || count == 0 || stuck) {
      screen.end();
      screen.paragraph(
          "",
          count == 0 || stuck
              ? "Nothing was changed. Next: do what it says above, then run this command again."
              : DRY_RUN);
    } else if (Consent.isGiven(call, screen, "Undo " + Words.count(count, "change") + "?")) {
      whole &= discard(unused);
      whole &= takeBack(possible, id == null);
      screen.end();
      pointToCheck();
    } else {
      screen.paragraph("", DECLINED);
      return Command.FAULT;
    }
    // With no HOME there is no journal, and so nothing that was missed.
    if (noJournal != null && (repairer != null || !folders.isEmpty())) {
      throw noJournal;
    }
    return whole ? Command.OK : Command.CANNOT;
  }

  /** Gives up the way back from each install, for the room that it takes. */
  int forget() {
    requireJournal();
    plan(items.stream().filter(Journal.Item::isInstall).toList());
    List<InstallFolder> unused = unused();
    if (steps.isEmpty() && unused.isEmpty()) {
      screen.line("No packages of this environment are kept aside.");
      pointToCheck();
      return Command.OK;
    }
    for (Undoer.Step step : steps) {
      if (step.refusal() == null
          && step.packages() != null
          && step.packages().folder().isUnfinished()) {
        throw new BadInputException(
            "an install was left half done, and needs those files; first run `rocvet undo install"
                + CauseContext.of(facts).pythonOption()
                + "`");
      }
    }
    steps.forEach(text::forgetting);
    text.unused(unused);
    if (call.has("--dry-run") || !Consent.isGiven(call, screen, "Delete them for good?")) {
      screen.paragraph("", call.has("--dry-run") ? DRY_RUN : DECLINED);
      return call.has("--dry-run") ? Command.OK : Command.FAULT;
    }
    boolean whole = discard(unused);
    for (Undoer.Step step : steps.reversed()) {
      whole &= report("deleted", "the old packages", undoer().forget(step.item()));
    }
    pointToCheck();
    return whole ? Command.OK : Command.CANNOT;
  }

  private void pointToCheck() {
    screen.next("To check PyTorch as it is now:", command("check"));
  }

  private String command(String name) {
    return "rocvet " + name + CauseContext.of(facts).pythonOption();
  }

  private List<Journal.Item> named(String id) {
    requireJournal();
    List<Journal.Item> named = items.stream().filter(item -> item.cause().equals(id)).toList();
    if (id.equals(Journal.INSTALL)) {
      return named.reversed().stream().limit(1).toList();
    }
    if (named.isEmpty()) {
      Catalog.require(id);
    }
    return named;
  }

  private void plan(List<Journal.Item> chosen) {
    try {
      steps = chosen.isEmpty() ? List.of() : undoer().plan(items, chosen);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private boolean takeBack(List<Undoer.Step> possible, boolean everything) {
    boolean whole = true;
    // A link is known by the CMake edit beside it, so this comes before that is restored.
    List<Path> own = unjournaled.find();
    for (Undoer.Step step : possible) {
      boolean done = report("undone", step.item().cause(), undoer().undo(step.item()));
      if (!done && step.item().isInstall()) {
        return false;
      }
      whole &= done;
    }
    if (!everything) {
      List<String> causes = possible.stream().flatMap(step -> step.settings().stream()).toList();
      Journal journal = Objects.requireNonNull(repairer).journal();
      return whole
          && (causes.isEmpty()
              || report("removed", "its settings", unjournaled.removeSettings(journal, causes)));
    }
    for (Path file : Stream.concat(unjournaled.find().stream(), own.stream()).distinct().toList()) {
      if (call.host().exists(file) || call.host().isLink(file)) {
        whole &=
            report("removed", screen.style().abbreviate(file.toString()), unjournaled.remove(file));
      }
    }
    nameTheRest();
    return whole;
  }

  /** The folders of installs that were stopped before they changed anything. */
  private List<InstallFolder> unused() {
    return folders.stream().filter(folder -> repairer != null && !folder.hasManifest()).toList();
  }

  private boolean discard(List<InstallFolder> unused) {
    return unused.isEmpty() || report("removed", "the unused download", undoer().discard(unused));
  }

  private boolean report(String verb, String what, Repairer.Ending ending) {
    RepairText.ending(screen, verb, what, ending);
    return ending.kind() == Repairer.Ending.Kind.DONE
        || ending.kind() == Repairer.Ending.Kind.NEEDLESS;
  }

  private Undoer undoer() {
    return Objects.requireNonNull(repairer).undoer();
  }

  private void requireJournal() {
    if (noJournal != null) {
      throw noJournal;
    }
  }

  private static BadInputException unreadable(IOException failure) {
    return new BadInputException("the journal cannot be read: " + IoErrors.describe(failure));
  }

  private List<Path> unrecorded() {
    Map<Path, FileState> ends = new HashMap<>();
    for (Undoer.Step step : steps) {
      // The settings of an install that cannot be undone stay, and are on record.
      List<Journal.Change> changes =
          step.item().isInstall() && step.refusal() != null
              ? Undoer.allChanges(step.item(), items)
              : step.changes();
      changes.forEach(change -> ends.put(change.path(), change.before()));
    }
    return unjournaled.find().stream()
        .filter(file -> !(ends.get(file) instanceof FileState.Missing))
        .toList();
  }

  /** Says what repairs still act on this environment, though they are not for this undo. */
  private void nameTheRest() {
    if (steps.stream().allMatch(step -> step.refusal() == null)) {
      for (Path file : unjournaled.edited()) {
        screen.paragraph(
            "",
            screen.style().abbreviate(file.toString())
                + " still has a fix, and rocvet has no copy of the original. To restore it, install"
                + " PyTorch again.");
      }
      if (unjournaled.lacksLink()) {
        screen.paragraph(
            "",
            "Until then, C++ programs that use it need a link, which `"
                + CauseContext.of(facts).command("fix")
                + "` makes.");
      }
    }
    List<Path> own = unjournaled.find();
    facts.variables().hook().entries().stream()
        .map(Hook.Entry::file)
        .distinct()
        .filter(file -> call.host().exists(file) && !own.contains(call.host().real(file)))
        .forEach(
            file ->
                screen.paragraph(
                    "",
                    screen.style().abbreviate(file.toString())
                        + " is a fix of another environment, and works here too. Name that"
                        + " environment with --python to remove it."));
  }
}
