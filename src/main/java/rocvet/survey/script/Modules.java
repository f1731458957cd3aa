package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import rocvet.host.IoErrors;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.Doubt;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.script.ModuleFile.Change;
import rocvet.survey.script.ModuleFile.Verb;
import rocvet.survey.script.ModuleSearch.Found;
import rocvet.tables.KnownVariable;

/** The {@code module} command of Lmod and of Environment Modules. */
final class Modules {
  private static final int DEEPEST = 10;
  private static final String LOADED = "LOADEDMODULES";
  private static final String FILES = "_LMFILES_";

  /** With a module's name, how many need it. Hidden from the script, since it is no name. */
  private static final String NEEDED = "needed ";

  /** Compilers and libraries, whose modules bring no Python. */
  private static final Pattern WITHOUT_PYTHON =
      Pattern.compile(
          "(?i)(rocm|amd|gcc|PrgEnv|craype|cpe|cray-mpich|rccl|openmpi|mpich|cmake|libfabric"
              + "|aws-ofi|singularity|apptainer).*");

  private int depth;

  void run(Call call) {
    List<String> words =
        call.arguments().stream().filter(word -> !word.matches("--.*|-[a-z]")).toList();
    String verb = words.isEmpty() ? "list" : words.getFirst();
    List<String> names = words.subList(Math.min(1, words.size()), words.size());
    switch (verb) {
      case "load", "add", "try-load" -> names.forEach(name -> load(call, name));
      case "unload", "rm", "del" -> names.forEach(name -> unload(call, name));
      case "swap", "switch" -> {
        names.stream().limit(Math.max(0, names.size() - 1)).forEach(name -> unload(call, name));
        names.stream().skip(Math.max(0, names.size() - 1)).forEach(name -> load(call, name));
      }
      case "purge", "reset" -> purge(call, verb.equals("reset"));
      case "use" -> {
        boolean last = call.arguments().contains("-a") || call.arguments().contains("--append");
        for (String folder : names) {
          String whole =
              FileView.resolve(call.state(), folder).map(Path::toString).orElse(Unknown.TEXT);
          edit(call.state(), last ? Verb.APPEND : Verb.PREPEND, "MODULEPATH", whole, call.place());
        }
      }
      case "unuse" ->
          names.forEach(
              folder -> edit(call.state(), Verb.REMOVE, "MODULEPATH", folder, call.place()));
      case "list", "avail", "av", "show", "spider", "help", "whatis", "is-loaded", "save" ->
          call.state().print(Unknown.TEXT);
      default -> {
        if (call.program().equals("ml") && !verb.equals("restore")) {
          words.forEach(name -> shorthand(call, name));
        } else {
          skip(call, verb, call.doubt(3, "rocvet does not follow that"));
        }
      }
    }
  }

  private void shorthand(Call call, String name) {
    if (name.startsWith("-")) {
      unload(call, name.substring(1));
    } else {
      load(call, name);
    }
  }

  private void purge(Call call, boolean reset) {
    State state = call.state();
    boolean force = reset || call.arguments().contains("--force");
    for (String name : entries(state, LOADED).reversed()) {
      if (force || !isSticky(call, name)) {
        unload(call, name);
      }
    }
    if (reset) {
      call.shell()
          .files()
          .host()
          .entries("LMOD_SYSTEM_DEFAULT_MODULES")
          .forEach(name -> load(call, name));
    }
  }

  private boolean isSticky(Call call, String name) {
    try {
      return read(call, loaded(call, name)).stream()
          .anyMatch(change -> change.verb() == Verb.STICK);
    } catch (IOException e) {
      return false;
    }
  }

  /** MODULEPATH may no longer lead to it. */
  private static Found loaded(Call call, String name) throws IOException {
    for (String file : entries(call.state(), FILES)) {
      if (!Unknown.isIn(file)
          && (file.endsWith("/" + name) || file.endsWith("/" + name + ".lua"))) {
        return new Found(name, Path.of(file));
      }
    }
    return new ModuleSearch(call).find(name);
  }

  private static boolean isLoaded(State state, String name) {
    return entries(state, LOADED).stream().anyMatch(loaded -> isNamed(loaded, name));
  }

  private static boolean isNamed(String loaded, String name) {
    return !Unknown.isIn(loaded) && (loaded.equals(name) || loaded.startsWith(name + "/"));
  }

  private void load(Call call, String name) {
    State state = call.state();
    try {
      Found found = new ModuleSearch(call).find(name);
      // Many modules load the same few, and each would otherwise do so again.
      if (depth > 0 && entries(state, LOADED).contains(found.name())) {
        return;
      }
      List<Change> changes = read(call, found);
      String bare = found.name().replaceFirst("/[^/]*$", "");
      // Another version of it makes way, and the same one is loaded anew.
      unload(call, bare);
      for (Change change : changes) {
        if (change.verb() == Verb.FAMILY) {
          unload(call, state.value(family(change)));
          state.export(family(change), bare, call.place());
        }
      }
      edit(state, Verb.APPEND, LOADED, found.name(), call.place());
      edit(state, Verb.APPEND, FILES, found.file().toString(), call.place());
      depth++;
      changes.forEach(change -> apply(call, change, new Place(found.file(), change.line())));
      depth--;
    } catch (IOException e) {
      skip(call, name, call.with(List.of("module", "load", name)).doubt(3, IoErrors.describe(e)));
    }
  }

  private static String family(Change change) {
    return "LMOD_FAMILY_" + change.name().toUpperCase(Locale.ROOT);
  }

  private void apply(Call call, Change change, Place place) {
    String name = change.name();
    switch (change.verb()) {
      case LOAD -> load(call, name);
      case NEED, KEEP -> {
        boolean there = isLoaded(call.state(), name);
        if (!there) {
          load(call, name);
        }
        if (change.verb() == Verb.NEED && (!there || needs(call.state(), name, 0) > 0)) {
          needs(call.state(), name, 1);
        }
      }
      case UNLOAD -> unload(call, name);
      case FAMILY, STICK -> {}
      default -> edit(call.state(), change.verb(), name, change.value(), place);
    }
  }

  /** Adds to the count of the modules that need this one, and returns it. */
  private static int needs(State state, String name, int more) {
    String old = state.value(NEEDED + name);
    int count = (old.matches("[0-9]+") ? Integer.parseInt(old) : 0) + more;
    state.put(NEEDED + name, new Variable(Integer.toString(count), Truth.FALSE, null, null));
    return count;
  }

  private static void skip(Call call, String name, Doubt doubt) {
    call.state().skipSetUp(doubt);
    if (!WITHOUT_PYTHON.matcher(name).matches()) {
      call.state().prepend("PATH", Unknown.TEXT, call.place());
    }
  }

  private void unload(Call call, String name) {
    State state = call.state();
    for (String loaded : entries(state, LOADED)) {
      if (isNamed(loaded, name)) {
        edit(state, Verb.REMOVE, LOADED, loaded, call.place());
        try {
          Found found = loaded(call, loaded);
          edit(state, Verb.REMOVE, FILES, found.file().toString(), call.place());
          List<Change> changes = read(call, found);
          depth++;
          changes.forEach(change -> takeBack(call, change));
          depth--;
        } catch (IOException e) {
          forgetInherited(call, loaded, IoErrors.describe(e));
        }
      }
    }
  }

  private void takeBack(Call call, Change change) {
    State state = call.state();
    switch (change.verb()) {
      case SET -> state.unset(change.name(), call.place());
      case FAMILY -> state.unset(family(change), call.place());
      case PREPEND, APPEND -> edit(state, Verb.REMOVE, change.name(), change.value(), call.place());
      case LOAD -> unload(call, change.name());
      case NEED -> {
        if (needs(state, change.name(), 0) > 0 && needs(state, change.name(), -1) == 0) {
          unload(call, change.name());
        }
      }
      default -> {}
    }
  }

  /** Any variable of this shell's may have been the module's. */
  private static void forgetInherited(Call call, String module, String why) {
    State state = call.state();
    call.shell().budget().spend(8L * state.variables().size());
    for (String name : List.copyOf(state.variables().keySet())) {
      if (state.get(name).place() == null
          && !name.equals("PATH")
          && KnownVariable.named(name).isPresent()) {
        state.put(name, Variable.exported(Unknown.TEXT, null));
      }
    }
    skip(call, module, call.with(List.of("module", "unload", module)).doubt(3, why));
  }

  private static void edit(State state, Verb verb, String name, String value, Place place) {
    List<String> list = new ArrayList<>(entries(state, name));
    List<String> given = List.of(value.split(":", -1));
    list.removeIf(entry -> !Unknown.isIn(entry) && given.contains(entry));
    switch (verb) {
      case PREPEND -> list.addAll(0, given);
      case APPEND -> list.addAll(given);
      default -> {}
    }
    if (verb == Verb.UNSET || (verb == Verb.REMOVE && list.isEmpty())) {
      state.unset(name, place);
    } else {
      state.export(name, verb == Verb.SET ? value : String.join(":", list), place);
    }
  }

  private static List<String> entries(State state, String name) {
    return state.value(name).isEmpty() ? List.of() : List.of(state.value(name).split(":", -1));
  }

  private List<Change> read(Call call, Found found) throws IOException {
    if (depth > DEEPEST) {
      throw new IOException("its modules load each other more than " + DEEPEST + " deep");
    }
    State state = call.state();
    String text = call.shell().files().read(found.file());
    List<Change> changes =
        ModuleFile.read(
            text,
            found.file().toString().endsWith(".lua"),
            found.name(),
            name -> state.get(name).value() == null ? Unknown.TEXT : state.value(name));
    call.shell().budget().spend(text.length() + 200L * changes.size());
    return changes;
  }
}
