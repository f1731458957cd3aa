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
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.host.Disk;
import rocvet.host.IoErrors;
import rocvet.output.Mark;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.FileState;
import rocvet.repair.Journal;
import rocvet.repair.Repairer;
import rocvet.repair.Undoer;
import rocvet.repair.UnjournaledFiles;
import rocvet.text.BadInputException;
import rocvet.text.Words;

/** One run of {@code rocvet undo}: what the journal records, and then rocvet's other files. */
final class UndoSession {
  private final Invocation call;
  private final Screen screen;
  private final UndoText text;
  private final Facts facts;
  private final UnjournaledFiles unjournaled;
  private @Nullable Repairer repairer;
  private List<Undoer.Step> steps = List.of();

  /** Why the journal is of no use; rocvet's own files are removed all the same. */
  private @Nullable BadInputException noJournal;

  UndoSession(Invocation call, Screen screen, Facts facts) {
    Path prefix = RepairText.announceEnvironment(facts, screen).prefix();
    this.call = call;
    this.screen = screen;
    this.facts = facts;
    text = new UndoText(screen);
    Disk disk = new Disk(call.host());
    unjournaled = new UnjournaledFiles(call.host(), disk, facts);
    try {
      repairer = new Repairer(call.host(), disk, prefix);
      steps = repairer.undoer().plan();
    } catch (IOException e) {
      noJournal = new BadInputException("the journal cannot be read: " + IoErrors.describe(e));
    } catch (BadInputException e) {
      noJournal = e;
    }
  }

  int list(boolean json) {
    if (noJournal != null) {
      throw noJournal;
    }
    Path folder = Objects.requireNonNull(repairer).journal().folder();
    List<Journal.Item> items = steps.reversed().stream().map(Undoer.Step::item).toList();
    List<Path> unrecorded = unrecorded();
    if (json) {
      call.printJson(out -> UndoText.journal(out, folder, items, unrecorded));
    } else if (items.isEmpty()) {
      screen.line("No repair of this environment is on record.");
    } else {
      screen.status("Journal", Mark.NEUTRAL, folder.toString());
      items.forEach(text::item);
    }
    text.leftovers(unrecorded, "");
    return Command.OK;
  }

  int undo() {
    List<Path> unrecorded = unrecorded();
    if (steps.isEmpty() && unrecorded.isEmpty()) {
      if (noJournal != null) {
        throw noJournal;
      }
      screen.line("No repair of this environment is on record.");
      nameTheRest();
      return Command.OK;
    }
    steps.forEach(text::step);
    text.leftovers(unrecorded, "remove ");
    List<Undoer.Step> possible =
        steps.stream().filter(step -> step.refusal() == null || !step.changes().isEmpty()).toList();
    boolean whole = steps.stream().allMatch(step -> step.refusal() == null);
    int count = possible.size() + (unrecorded.isEmpty() ? 0 : 1);
    if (call.has("--dry-run") || count == 0) {
      screen.end();
      screen.line("Nothing was changed.");
    } else if (Consent.isGiven(call, screen, "Take back " + Words.count(count, "repair") + "?")) {
      whole &= takeBack(possible);
      nameTheRest();
    } else {
      screen.line("Nothing was changed.");
      return Command.FAULT;
    }
    // With no HOME there is no journal, and so nothing that was missed.
    if (noJournal != null && repairer != null) {
      throw noJournal;
    }
    return whole ? Command.OK : Command.CANNOT;
  }

  private boolean takeBack(List<Undoer.Step> possible) {
    boolean whole = true;
    // A link is known by the CMake edit beside it, so this comes before that is restored.
    List<Path> own = unjournaled.find();
    for (Undoer.Step step : possible) {
      Repairer.Ending ending = Objects.requireNonNull(repairer).undoer().undo(step.item());
      RepairText.ending(screen, "undone", step.item().cause(), ending);
      whole &=
          ending.kind() == Repairer.Ending.Kind.DONE
              || ending.kind() == Repairer.Ending.Kind.NEEDLESS;
    }
    for (Path file : Stream.concat(unjournaled.find().stream(), own.stream()).distinct().toList()) {
      if (call.host().exists(file) || call.host().isLink(file)) {
        Repairer.Ending ending = unjournaled.remove(file);
        RepairText.ending(screen, "removed", screen.style().abbreviate(file.toString()), ending);
        whole &= ending.kind() == Repairer.Ending.Kind.DONE;
      }
    }
    return whole;
  }

  private List<Path> unrecorded() {
    Map<Path, FileState> ends = new HashMap<>();
    steps.forEach(
        step -> step.changes().forEach(change -> ends.put(change.path(), change.before())));
    return unjournaled.find().stream()
        .filter(file -> !(ends.get(file) instanceof FileState.Missing))
        .toList();
  }

  /** Says what repairs still act on this environment, though they are not for this undo. */
  private void nameTheRest() {
    if (steps.stream().allMatch(step -> step.refusal() == null)) {
      for (Path file : unjournaled.edited()) {
        screen.line(
            screen.style().abbreviate(file.toString())
                + " keeps a repair whose original is not in this journal. Reinstalling torch"
                + " restores it.");
      }
      if (unjournaled.lacksLink()) {
        screen.line(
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
                screen.line(
                    screen.style().abbreviate(file.toString())
                        + " is another environment's hook, and holds here too. Name that"
                        + " environment with --python to remove it."));
  }
}
