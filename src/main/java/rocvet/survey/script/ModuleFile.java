package rocvet.survey.script;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import rocvet.shell.eval.Unknown;

/** A modulefile that is a plain list of commands, which is all that most are. */
abstract sealed class ModuleFile permits LuaModule, TclModule {
  private static final int LONGEST_VALUE = 4096;
  private static final Pattern HARMLESS =
      Pattern.compile(
          "help|whatis|module_whatis|conflict|family|prereq(_any)?|add_property|extensions|puts"
              + "|Lmod(Message|Warning)|set_alias|set_shell_function|module_version|proc");

  /** What a line does. */
  enum Verb {
    SET,
    UNSET,
    PREPEND,
    APPEND,
    REMOVE,
    LOAD,
    UNLOAD
  }

  /** The name is a variable's, or else a module's. */
  record Change(Verb verb, String name, String value, int line) {}

  final String text;
  final UnaryOperator<String> environment;
  final Map<String, String> locals = new HashMap<>();
  int at;
  private final List<Change> changes = new ArrayList<>();
  private int counted;
  private int line = 1;

  ModuleFile(String text, UnaryOperator<String> environment) {
    this.text = text;
    this.environment = environment;
  }

  /** Fails where the file does more than can be read simply. */
  static List<Change> read(
      String text, boolean lua, String module, UnaryOperator<String> environment)
      throws IOException {
    ModuleFile file =
        lua ? new LuaModule(text, module, environment) : new TclModule(text, environment);
    file.readAll();
    return file.changes;
  }

  abstract void readAll() throws IOException;

  /** The line of the present place. */
  int line() {
    for (; counted < Math.min(at, text.length()); counted++) {
      line += text.charAt(counted) == '\n' ? 1 : 0;
    }
    return line;
  }

  IOException tooHard() {
    return new IOException("line " + line() + " of its modulefile is more than rocvet can follow");
  }

  static String bounded(CharSequence value) {
    return value.length() > LONGEST_VALUE ? Unknown.TEXT : value.toString();
  }

  /** Both languages have the same commands, but for hyphens and underscores. */
  void command(String name, List<String> arguments, int where) throws IOException {
    String command = name.replace('-', '_');
    Verb verb =
        switch (command) {
          case "setenv", "pushenv" -> Verb.SET;
          case "unsetenv" -> Verb.UNSET;
          case "prepend_path" -> Verb.PREPEND;
          case "append_path" -> Verb.APPEND;
          case "remove_path" -> Verb.REMOVE;
          case "load", "add", "depends_on", "always_load", "try_load" -> Verb.LOAD;
          case "unload" -> Verb.UNLOAD;
          default -> null;
        };
    if (verb == null && HARMLESS.matcher(command).matches()) {
      return;
    }
    if (verb == Verb.LOAD || verb == Verb.UNLOAD) {
      arguments.forEach(module -> changes.add(new Change(verb, module, "", where)));
    } else if (verb != null
        && arguments.size() == (verb == Verb.UNSET ? 1 : 2)
        && arguments.getFirst().matches("\\w+")) {
      changes.add(new Change(verb, arguments.getFirst(), arguments.getLast(), where));
    } else if (verb == null || arguments.size() != 3 || arguments.getFirst().endsWith("PATH")) {
      // A list with a separator of its own is none that is judged.
      throw tooHard();
    }
  }
}
