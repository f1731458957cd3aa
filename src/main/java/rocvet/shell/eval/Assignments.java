package rocvet.shell.eval;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Word;

/** Assignments, and the commands that declare variables. */
final class Assignments {
  static final Set<String> COMMANDS = Set.of("export", "declare", "typeset", "local", "readonly");

  private final Interpreter shell;
  private final Map<String, Integer> shadows = new HashMap<>();
  private final Map<String, Integer> declarations = new HashMap<>();

  /** The names whose attributes, such as -i or -r, change what an assignment does. */
  private final Set<String> special = new HashSet<>();

  /** An assignment after its expansion. With neither a value nor elements, it is only a name. */
  record Change(
      String name,
      @Nullable String value,
      @Nullable List<String> elements,
      boolean appends,
      Place place) {}

  Assignments(Interpreter shell) {
    this.shell = shell;
  }

  /** Notes that a variable now hides another of its name. Returns how often that was declared. */
  int shadow(String name) {
    shadows.merge(name, 1, Integer::sum);
    return declarations.getOrDefault(name, 0);
  }

  /** Likewise, when it no longer does. */
  int unshadow(String name) {
    shadows.merge(name, -1, Integer::sum);
    return declarations.getOrDefault(name, 0);
  }

  /** Unsetting a variable that hides another may bring that one back. */
  void unset(String name, Place place) {
    if (shadows.getOrDefault(name, 0) > 0) {
      declarations.merge(name, 1, Integer::sum);
      shell.state().put(name, new Variable(Unknown.TEXT, Truth.UNKNOWN, place, null));
    } else {
      shell.state().unset(name, place);
    }
  }

  Change expand(Word.Assignment assignment) {
    Word value = assignment.value();
    Place place = shell.place(value.line());
    if (assignment.indexed()) {
      return new Change(assignment.name(), null, List.of(Unknown.WORDS), false, place);
    }
    if (value.parts().getLast() instanceof Word.Elements(List<Word> words)) {
      boolean keyed = words.stream().anyMatch(word -> word.written().startsWith("["));
      List<String> elements = keyed ? List.of(Unknown.WORDS) : shell.expander().fields(words);
      return new Change(assignment.name(), null, elements, assignment.appends(), place);
    }
    // The first part is what is left of the name.
    boolean blank = value.parts().getFirst().equals(new Word.Literal("", false));
    Word rest =
        new Word(value.parts().subList(blank ? 1 : 0, value.parts().size()), "", value.line());
    String text = Expander.text(shell.expander().pieces(rest, true));
    return new Change(assignment.name(), text, null, assignment.appends(), place);
  }

  void apply(Change change) {
    State state = shell.state();
    String name = change.name();
    Variable old = state.get(name);
    List<String> elements = change.elements();
    if (special.contains(name) || (elements == null && old.elements() != null)) {
      state.assign(name, Unknown.TEXT, change.place());
    } else if (elements != null) {
      List<String> all = new ArrayList<>();
      if (change.appends() && old.value() != null) {
        all.addAll(old.elements() == null ? List.of(Unknown.WORDS) : old.elements());
      }
      all.addAll(elements);
      shell.budget().spend(all.size());
      String first = all.isEmpty() ? null : all.getFirst();
      state.put(
          name, new Variable(first, old.exported().or(state.exportsAll), change.place(), all));
    } else if (change.value() != null) {
      String start = change.appends() ? state.value(name) : "";
      shell.budget().characters(start.length());
      state.assign(name, start + change.value(), change.place());
    }
  }

  /** All the words are expanded before the first is assigned. */
  void declare(String command, List<Word> words, Place place) {
    List<Change> changes = new ArrayList<>();
    StringBuilder flags = new StringBuilder();
    for (Word word : words) {
      Word.Assignment assignment = word.assignment().orElse(null);
      if (assignment != null) {
        changes.add(expand(assignment));
      } else {
        for (String field : shell.expander().fields(List.of(word))) {
          sort(field, shell.place(word.line()), flags, changes);
        }
      }
    }
    declare(command, flags.toString(), changes, place);
  }

  /** For a command whose own name came from an expansion. */
  void declare(Call call) {
    List<Change> changes = new ArrayList<>();
    StringBuilder flags = new StringBuilder();
    call.arguments().forEach(field -> sort(field, call.place(), flags, changes));
    declare(call.program(), flags.toString(), changes, call.place());
  }

  private static void sort(String field, Place place, StringBuilder flags, List<Change> changes) {
    int equals = field.indexOf('=');
    if (field.startsWith("-") || field.startsWith("+")) {
      flags.append(field.replace("+x", "-N"));
    } else if (equals < 0 || Unknown.mayBeSeveral(field)) {
      changes.add(new Change(field, null, null, false, place));
    } else {
      changes.add(
          new Change(field.substring(0, equals), field.substring(equals + 1), null, false, place));
    }
  }

  private void declare(String command, String flags, List<Change> changes, Place place) {
    boolean export = command.equals("export");
    if (flags.matches(".*[fFp].*")) {
      return;
    }
    for (Change change : changes) {
      String name = change.name();
      if (Unknown.isIn(name)) {
        String why = "its names come from a command's output";
        shell.state().skipAnything(new Doubt("what `" + command + "` sets", why, place));
      } else if (Expander.isName(name)) {
        declarations.merge(name, 1, Integer::sum);
        if (!export && !command.equals("readonly") && !flags.contains("g")) {
          shell.makeLocal(name, change.place());
        }
        if (!export && flags.matches(".*[ilunA].*")) {
          special.add(name);
        }
        apply(change);
        if (command.equals("readonly") || flags.contains("r")) {
          special.add(name);
        }
        boolean withdrawn = flags.contains("N") || (export && flags.contains("n"));
        if (withdrawn || export || flags.contains("x")) {
          Variable now = shell.state().get(name);
          shell
              .state()
              .put(
                  name,
                  new Variable(now.value(), Truth.of(!withdrawn), now.place(), now.elements()));
        }
      }
    }
  }
}
