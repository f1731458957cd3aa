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
          "help|whatis|module_whatis|conflict|prereq(_any)?|extensions|puts"
              + "|Lmod(Message|Warning)|module_version|proc");

  /** What a line does. */
  enum Verb {
    SET,
    UNSET,
    PREPEND,
    APPEND,
    REMOVE,
    /** Loads a module, which goes when this one does. */
    LOAD,
    /** Loads one that goes when none needs it. */
    NEED,
    /** Loads one that stays. */
    KEEP,
    UNLOAD,
    /** The others of that family make way. */
    FAMILY,
    /** Only --force takes this module away. */
    STICK
  }

  /** The name is a variable's, or else a module's. */
  record Change(Verb verb, String name, String value, int line) {}

  final String text;
  final UnaryOperator<String> environment;
  final Map<String, String> locals = new HashMap<>();
  int at;

  /** Within "if not isloaded", which is false when the module is unloaded. */
  boolean guarded;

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
  void command(String name, List<String> given, int where) throws IOException {
    String command = name.replace('-', '_');
    List<String> arguments = withSeparatorLast(given);
    String first = arguments.isEmpty() ? "" : arguments.getFirst();
    switch (command) {
      case "setenv", "pushenv" -> variable(Verb.SET, arguments, where);
      case "unsetenv" -> variable(Verb.UNSET, List.of(first, ""), where);
      case "prepend_path" -> variable(Verb.PREPEND, arguments, where);
      case "append_path" -> variable(Verb.APPEND, arguments, where);
      case "remove_path" -> variable(Verb.REMOVE, arguments, where);
      case "use" -> variable(Verb.PREPEND, List.of("MODULEPATH", onlyOne(arguments)), where);
      case "load", "add", "try_load" -> modules(guarded ? Verb.KEEP : Verb.LOAD, arguments, where);
      case "depends_on" -> modules(guarded ? Verb.KEEP : Verb.NEED, arguments, where);
      case "always_load" -> modules(Verb.KEEP, arguments, where);
      case "unload" -> modules(Verb.UNLOAD, arguments, where);
      case "family" -> modules(Verb.FAMILY, arguments, where);
      case "add_property" ->
          modules(
              Verb.STICK,
              arguments.stream().filter(word -> word.contains("sticky")).toList(),
              where);
      default -> {
        // A function named python would take the place of the one on PATH.
        boolean alias = command.matches("set_(alias|shell_function)") && !Pythons.isPython(first);
        if (!alias && !HARMLESS.matcher(command).matches()) {
          throw tooHard();
        }
      }
    }
  }

  /** Tcl's "--delim : PATH /bin" is Lua's ("PATH", "/bin", ":"). */
  private static List<String> withSeparatorLast(List<String> words) {
    return words.size() == 4 && words.getFirst().matches("-d|--delim")
        ? List.of(words.get(2), words.get(3), words.get(1))
        : words;
  }

  private String onlyOne(List<String> arguments) throws IOException {
    if (arguments.size() != 1) {
      throw tooHard();
    }
    return arguments.getFirst();
  }

  private void modules(Verb verb, List<String> names, int where) {
    names.forEach(name -> changes.add(new Change(verb, name, "", where)));
  }

  private void variable(Verb verb, List<String> arguments, int where) throws IOException {
    if (arguments.size() < 2 || arguments.size() > 3 || !arguments.getFirst().matches("\\w+")) {
      throw tooHard();
    }
    boolean plain = arguments.size() == 2 || arguments.getLast().equals(":");
    changes.add(
        new Change(verb, arguments.getFirst(), plain ? arguments.get(1) : Unknown.TEXT, where));
  }
}
