package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.Doubt;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.script.ModuleFile.Change;
import rocvet.survey.script.ModuleFile.Verb;
import rocvet.tables.KnownVariable;

/** The {@code module} command of Lmod and of Environment Modules. */
final class Modules {
  private static final int DEEPEST = 10;
  private static final String LOADED = "LOADEDMODULES";
  private static final Pattern DEFAULT =
      Pattern.compile(
          "ModulesVersion\\s++\"?([\\w.+-]++)"
              + "|module[-_]version[ (\"]++[\\w./+-]*?([\\w.+-]++)[\", ]++default");

  /** Compilers and libraries, whose modules bring no Python. */
  private static final Pattern WITHOUT_PYTHON =
      Pattern.compile(
          "(?i)(rocm|amd|gcc|PrgEnv|craype|cpe|cray-mpich|rccl|openmpi|mpich|cmake|libfabric"
              + "|aws-ofi|singularity|apptainer).*");

  private int depth;

  /** A module by its whole name, and its file. */
  private record Found(String name, Path file) {}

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
      case "purge", "reset" ->
          entries(call.state(), LOADED).reversed().forEach(name -> unload(call, name));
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

  private void load(Call call, String name) {
    try {
      Found found = find(call, name);
      List<Change> changes = read(call, found);
      if (entries(call.state(), LOADED).contains(found.name())) {
        return;
      }
      // Another version of it makes way.
      unload(call, found.name().replaceFirst("/[^/]*$", ""));
      edit(call.state(), Verb.APPEND, LOADED, found.name(), call.place());
      depth++;
      for (Change change : changes) {
        switch (change.verb()) {
          case LOAD -> load(call, change.name());
          case UNLOAD -> unload(call, change.name());
          default ->
              edit(
                  call.state(),
                  change.verb(),
                  change.name(),
                  change.value(),
                  new Place(found.file(), change.line()));
        }
      }
      depth--;
    } catch (IOException e) {
      skip(call, name, call.with(List.of("module", "load", name)).doubt(3, IoErrors.describe(e)));
    }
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
      if (!Unknown.isIn(loaded) && (loaded.equals(name) || loaded.startsWith(name + "/"))) {
        edit(state, Verb.REMOVE, LOADED, loaded, call.place());
        try {
          for (Change change : read(call, find(call, loaded))) {
            switch (change.verb()) {
              case SET -> state.unset(change.name(), call.place());
              case PREPEND, APPEND ->
                  edit(state, Verb.REMOVE, change.name(), change.value(), call.place());
              default -> {}
            }
          }
        } catch (IOException e) {
          forgetInherited(call, loaded, IoErrors.describe(e));
        }
      }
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

  /** With no version named, it is the one marked as the default, or else the highest. */
  private static Found find(Call call, String name) throws IOException {
    Host host = call.shell().files().host();
    List<Found> versions = new ArrayList<>();
    for (String entry : entries(call.state(), "MODULEPATH")) {
      call.shell().budget().spend(40);
      Path root = FileView.resolve(call.state(), entry).orElse(null);
      if (root == null || Unknown.isIn(name)) {
        break;
      }
      Optional<Found> exact = file(host, root, name).or(() -> marked(host, root, name));
      if (exact.isPresent()) {
        return exact.get();
      }
      for (Path child : host.children(root.resolve(name), each -> !each.startsWith("."))) {
        call.shell().budget().spend(40);
        String version = String.valueOf(child.getFileName()).replaceFirst("\\.lua$", "");
        file(host, root, name + "/" + version).ifPresent(versions::add);
      }
    }
    return versions.stream()
        .max(Comparator.comparing(Modules::version))
        .orElseThrow(() -> new IOException("its modulefile was not found here"));
  }

  private static Version version(Found found) {
    return Version.parse(found.name().substring(found.name().lastIndexOf('/') + 1))
        .orElse(Version.of("0"));
  }

  private static Optional<Found> file(Host host, Path root, String name) {
    return Stream.of(name + ".lua", name)
        .map(root::resolve)
        .filter(host::isFile)
        .findFirst()
        .map(file -> new Found(name, file));
  }

  private static Optional<Found> marked(Host host, Path root, String name) {
    Path folder = root.resolve(name);
    Optional<String> linked =
        host.linkTarget(folder.resolve("default"))
            .map(target -> String.valueOf(target.getFileName()).replaceFirst("\\.lua$", ""));
    return linked
        .or(
            () ->
                Stream.of(".modulerc.lua", ".modulerc", ".version")
                    .flatMap(file -> host.value(folder.resolve(file)).stream())
                    .filter(text -> text.length() < 4096)
                    .map(DEFAULT::matcher)
                    .filter(Matcher::find)
                    .map(match -> match.group(match.group(1) == null ? 2 : 1))
                    .findFirst())
        .flatMap(version -> file(host, root, name + "/" + version));
  }
}
