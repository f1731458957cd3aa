package rocvet.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Binding;
import rocvet.facts.LoadedObject;
import rocvet.facts.Lookup;
import rocvet.facts.Sourced;
import rocvet.host.Host;

/**
 * The libraries of one process, as glibc's ld.so would load them. Nothing is executed.
 *
 * <p>Where the real loader stops at the first fault and unloads, this one goes on and keeps what it
 * found, so that every fault shows. A map and its forks share caches, and belong to one thread.
 */
public final class LinkMap {
  private static final Path PRELOAD_FILE = Path.of("/etc/ld.so.preload");

  private final Host host;
  private final ObjectCache objects;
  private final Search search;
  private final @Nullable Mapped program;
  private final Map<String, Mapped> byName = new HashMap<>();
  private final Map<SharedObject, Mapped> byFile = new HashMap<>();
  private final Set<Mapped> globalScope = new LinkedHashSet<>();
  private final List<Mapped.Need> preloads = new ArrayList<>();

  /**
   * The process after start-up, with the host's variables.
   *
   * @param executable contributes nothing if it is missing, static or a script
   */
  public LinkMap(Host host, @Nullable Path executable) {
    this(host, executable, new ObjectCache(host));
  }

  private LinkMap(Host host, @Nullable Path executable, ObjectCache objects) {
    this.host = host;
    this.objects = objects;
    this.program = executable == null ? null : program(host, objects, executable);
    Path named = program == null ? null : program.object().interpreter();
    Path interpreter = named == null ? Architecture.of(host).interpreter() : named;
    this.search = new Search(host, objects, interpreter, program);
    start(interpreter);
  }

  private LinkMap(LinkMap base) {
    host = base.host;
    objects = base.objects;
    search = base.search;
    program = base.program;
    byName.putAll(base.byName);
    byFile.putAll(base.byFile);
    globalScope.addAll(base.globalScope);
    preloads.addAll(base.preloads);
  }

  /** A copy of this process, in which more can be loaded without touching it. It costs little. */
  public LinkMap fork() {
    return new LinkMap(this);
  }

  /**
   * Loads a file as dlopen would when the executable gives it a path.
   *
   * @param global RTLD_GLOBAL
   * @return all that the file needs, breadth first and each name once, loaded before or not
   * @throws IOException if the file itself cannot be loaded
   */
  public List<Lookup> open(Path file, boolean global) throws IOException {
    return load(file, global).lookups(List.of());
  }

  /**
   * Loads a file as {@link #open} does, and also checks the versions and symbols of all it needs.
   */
  public Binding bind(Path file, boolean global) throws IOException {
    return load(file, global).bind(List.of());
  }

  /**
   * Binds a file and leaves this process as it is: a library in a fork, and a program as a process
   * of its own.
   */
  public Binding inspect(Path file) throws IOException {
    Path path = host.workingDirectory().resolve(file);
    SharedObject object = objects.require(path);
    if (!object.isProgram()) {
      return fork().bind(path, false);
    }
    Path interpreter = object.interpreter();
    if (interpreter == null) {
      LoadedObject alone = new LoadedObject(path, null, true, object.needsExecutableStack(), null);
      return new Binding(path, List.of(), List.of(alone), List.of(), List.of());
    }
    LinkMap process = new LinkMap(host, path, objects);
    List<Mapped.Need> first = new ArrayList<>(process.preloads);
    if (!(objects.at(interpreter) instanceof SharedObject)) {
      List<Sourced<Path>> tried = List.of(new Sourced<>(interpreter, Lookup.PATH));
      first.addFirst(notFound(interpreter.toString(), path, tried));
    }
    return new Load(List.copyOf(process.globalScope), Set.of()).bind(first);
  }

  /**
   * Those of the offered files that would have to be opened first, in this order, for a file to
   * find all its libraries. Nothing is loaded.
   */
  public List<Path> preloadsFor(Path file, Collection<Path> offered) {
    Map<String, Path> byFileName = new HashMap<>();
    for (Path path : offered) {
      byFileName.putIfAbsent(String.valueOf(path.getFileName()), path);
    }
    List<Path> order = new ArrayList<>();
    addPreloads(file, byFileName, order);
    return order;
  }

  /** An offer is taken out as it is used, which ends any cycle. */
  private void addPreloads(Path file, Map<String, Path> offered, List<Path> order) {
    try {
      for (Lookup lookup : fork().open(file, false)) {
        Path library = lookup.path() == null ? offered.remove(lookup.name()) : null;
        if (library != null) {
          addPreloads(library, offered, order);
          order.add(library);
        }
      }
    } catch (IOException e) {
      // A file that cannot be loaded needs nothing first.
    }
  }

  /** What LD_PRELOAD and /etc/ld.so.preload brought in. */
  public List<Lookup> preloaded() {
    return preloads.stream().map(Mapped.Need::lookup).toList();
  }

  /** Whether the program has an executable stack, so that no library need ask for one. */
  public boolean startsWithExecutableStack() {
    return program != null && program.object().needsExecutableStack();
  }

  public Exports exports() {
    return new Exports(host, objects);
  }

  /** The files whose symbols every later load sees, in the order in which they are searched. */
  public List<Path> globalScope() {
    return globalScope.stream().map(Mapped::path).toList();
  }

  /** What dlopen of that name would find if that object called it. Nothing is loaded. */
  public Lookup find(String name, Path caller) {
    Mapped asking = program;
    if (objects.at(caller) instanceof SharedObject object) {
      Path path = host.workingDirectory().resolve(caller);
      asking = byFile.getOrDefault(object, new Mapped(path, path, object, null));
    }
    return locate(name, asking, caller, true).lookup();
  }

  private static @Nullable Mapped program(Host host, ObjectCache objects, Path executable) {
    Path path = host.workingDirectory().resolve(executable);
    // A program's $ORIGIN comes from /proc/self/exe, so a venv's link to python is seen through.
    return objects.at(path) instanceof SharedObject object && object.interpreter() != null
        ? new Mapped(path, host.real(path), object, null)
        : null;
  }

  private void start(Path interpreter) {
    List<Mapped> roots = new ArrayList<>();
    if (program != null) {
      roots.add(register(program));
    }
    if (objects.at(interpreter) instanceof SharedObject object) {
      closure(List.of(register(new Mapped(interpreter, interpreter, object, null))), false);
    }
    preload(host.variable("LD_PRELOAD").orElse(""), Path.of("LD_PRELOAD"), roots);
    String listed = host.value(PRELOAD_FILE).orElse("");
    if (!listed.isEmpty()) {
      preload(listed.replaceAll("#.*", "").replaceAll("[\\s\\x00]", " "), PRELOAD_FILE, roots);
    }
    globalScope.addAll(closure(roots, false));
  }

  /** A library that cannot be preloaded costs only a warning from the loader. */
  private void preload(String names, Path source, List<Mapped> roots) {
    for (String name : names.replace(':', ' ').split(" ", -1)) {
      Mapped.Need need = name.isEmpty() ? null : locate(name, program, source, false);
      if (need != null && need.target() != null) {
        Path path = need.target().path();
        Lookup lookup = new Lookup(name, source, path, Lookup.PRELOAD, List.of(), null);
        preloads.add(new Mapped.Need(lookup, need.target()));
        byName.putIfAbsent(name, register(need.target()));
        roots.add(need.target());
      }
    }
  }

  private Load load(Path file, boolean global) throws IOException {
    Set<Mapped> before = new HashSet<>(byFile.values());
    Path path = host.workingDirectory().resolve(file);
    SharedObject object = objects.require(path);
    Mapped root = byFile.get(object);
    if (root == null) {
      String refusal = object.refusal(true);
      if (refusal != null) {
        throw new IOException(refusal);
      }
      root = register(new Mapped(path, path, object, null));
    }
    List<Mapped> closure = closure(List.of(root), true);
    if (global) {
      globalScope.addAll(closure);
    }
    return new Load(closure, before);
  }

  /** Loads what the roots need, and returns them with it in the loader's breadth-first order. */
  private List<Mapped> closure(List<Mapped> roots, boolean byDlopen) {
    Set<Mapped> seen = new LinkedHashSet<>(roots);
    List<Mapped> order = new ArrayList<>(seen);
    for (int next = 0; next < order.size(); next++) {
      Mapped current = order.get(next);
      if (!current.isResolved()) {
        current.resolve(needs(current, byDlopen));
      }
      for (Mapped.Need need : current.needs()) {
        if (need.target() != null && seen.add(need.target())) {
          order.add(need.target());
        }
      }
    }
    Set<Mapped> visible = new LinkedHashSet<>(globalScope);
    visible.addAll(order);
    List<Mapped> scope = List.copyOf(visible);
    for (Mapped mapped : order) {
      mapped.enter(scope);
    }
    return order;
  }

  private List<Mapped.Need> needs(Mapped asking, boolean byDlopen) {
    List<Mapped.Need> needs = new ArrayList<>();
    for (String name : asking.object().dynamic().needed()) {
      // The empty name is the program's own, which is always loaded.
      if (name.isEmpty()) {
        continue;
      }
      Mapped.Need need = locate(name, asking, asking.path(), byDlopen);
      if (need.target() != null) {
        register(need.target());
        // A name with $ORIGIN in it means another file to each object that asks.
        if (name.indexOf('$') < 0) {
          byName.putIfAbsent(name, need.target());
        }
      }
      needs.add(need);
    }
    return needs;
  }

  private Mapped.Need locate(String name, @Nullable Mapped asking, Path by, boolean byDlopen) {
    Mapped known = byName.get(name);
    if (known != null) {
      return found(name, by, known, viaOfLoaded(known));
    }
    Set<Sourced<Path>> tried = new LinkedHashSet<>();
    Search.Hit hit = search.find(name, asking, tried);
    if (hit == null) {
      return notFound(name, by, tried);
    }
    // ld.so would follow it, and bind the caller to a library of another ABI.
    if (exports().isStaleLink(hit.path())) {
      tried.add(new Sourced<>(hit.path(), hit.via() + ", a stale link to another version"));
      return notFound(name, by, tried);
    }
    String problem = hit.candidate() instanceof Candidate.Broken(String reason) ? reason : null;
    if (hit.candidate() instanceof SharedObject object) {
      Mapped same = byFile.get(object);
      if (same != null) {
        return found(name, by, same, viaOfLoaded(same));
      }
      problem = object.refusal(byDlopen);
      if (problem == null) {
        return found(name, by, new Mapped(hit.path(), hit.path(), object, asking), hit.via());
      }
    }
    return new Mapped.Need(new Lookup(name, by, hit.path(), hit.via(), List.of(), problem), null);
  }

  private String viaOfLoaded(Mapped known) {
    for (Mapped.Need preload : preloads) {
      if (known.equals(preload.target())) {
        return Lookup.PRELOAD;
      }
    }
    return Lookup.LOADED;
  }

  private static Mapped.Need found(String name, Path by, Mapped target, String via) {
    return new Mapped.Need(new Lookup(name, by, target.path(), via, List.of(), null), target);
  }

  private static Mapped.Need notFound(String name, Path by, Collection<Sourced<Path>> tried) {
    return new Mapped.Need(new Lookup(name, by, null, null, List.copyOf(tried), null), null);
  }

  private Mapped register(Mapped mapped) {
    byFile.putIfAbsent(mapped.object(), mapped);
    String soname = mapped.object().dynamic().soname();
    if (soname != null) {
      byName.putIfAbsent(soname, mapped);
    }
    return mapped;
  }
}
