package rocvet.loader;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DynamicSection;
import rocvet.facts.Lookup;
import rocvet.facts.Sourced;
import rocvet.host.Host;

/** The order in which ld.so looks for a library: the second half of glibc's _dl_map_object. */
final class Search {
  private final Host host;
  private final ObjectCache objects;
  private final SystemFolders system;
  private final SearchPaths paths;
  private final LdCache cache;
  private final @Nullable Mapped program;
  private final List<SearchPaths.Folder> libraryPath;

  /** The file on which a search ended. */
  record Hit(Path path, String via, Candidate candidate) {}

  Search(Host host, ObjectCache objects, Path interpreter, @Nullable Mapped program) {
    Architecture architecture = Architecture.of(host);
    Capabilities capabilities = new Capabilities(host, interpreter);
    this.host = host;
    this.objects = objects;
    this.program = program;
    this.system = SystemFolders.of(host, architecture, interpreter);
    this.paths = new SearchPaths(host, capabilities, system.lib());
    this.cache = new LdCache(host, architecture, capabilities);
    this.libraryPath =
        paths.parse(
            host.variable("LD_LIBRARY_PATH").orElse("").replace(';', ':'),
            program == null ? null : program.origin());
  }

  /** Null if nothing is found; the places that were tried in vain are added to the collection. */
  @Nullable Hit find(String name, @Nullable Mapped caller, Collection<Sourced<Path>> tried) {
    String expanded = paths.expand(name, caller == null ? null : caller.origin());
    if (expanded == null) {
      return null;
    }
    if (expanded.indexOf('/') >= 0) {
      int slash = expanded.lastIndexOf('/') + 1;
      SearchPaths.Folder folder = paths.folder(expanded.substring(0, slash));
      Path file =
          folder.variants().isEmpty()
              ? host.absolute(expanded)
              : folder.path().resolve(expanded.substring(slash));
      return attempt(file, Lookup.PATH, file, tried);
    }
    boolean noDefaults = caller != null && caller.object().dynamic().noDefaultFolders();
    Hit hit = inFolders(rpath(caller), expanded, Lookup.RPATH, tried);
    if (hit == null) {
      hit = inFolders(libraryPath, expanded, Lookup.LIBRARY_PATH, tried);
    }
    if (hit == null && caller != null) {
      String runpath = caller.object().dynamic().runpath();
      hit = inFolders(paths.parse(runpath, caller.origin()), expanded, Lookup.RUNPATH, tried);
    }
    if (hit == null) {
      hit = inCache(expanded, noDefaults, tried);
    }
    return hit != null || noDefaults ? hit : inFolders(defaults(), expanded, Lookup.DEFAULT, tried);
  }

  /** The caller's RPATH, its loaders' and the program's. A RUNPATH in the caller voids them all. */
  private List<SearchPaths.Folder> rpath(@Nullable Mapped caller) {
    List<SearchPaths.Folder> folders = new ArrayList<>();
    if (caller == null || caller.object().dynamic().runpath() == null) {
      for (Mapped link = caller; link != null; link = link.loader()) {
        folders.addAll(ownRpath(link));
      }
      if (program != null) {
        folders.addAll(ownRpath(program));
      }
    }
    return folders;
  }

  private List<SearchPaths.Folder> ownRpath(Mapped link) {
    DynamicSection dynamic = link.object().dynamic();
    return dynamic.runpath() == null ? paths.parse(dynamic.rpath(), link.origin()) : List.of();
  }

  private List<SearchPaths.Folder> defaults() {
    return system.defaults().stream().map(path -> paths.folder(path.toString())).toList();
  }

  private @Nullable Hit inCache(String name, boolean noDefaults, Collection<Sourced<Path>> tried) {
    Path file = cache.find(name);
    if (file == null || (noDefaults && system.holds(file))) {
      tried.add(new Sourced<>(LdCache.FILE, Lookup.CACHE));
      return null;
    }
    return attempt(file, Lookup.CACHE, file, tried);
  }

  private @Nullable Hit inFolders(
      List<SearchPaths.Folder> folders, String name, String via, Collection<Sourced<Path>> tried) {
    for (SearchPaths.Folder folder : folders) {
      if (folder.variants().isEmpty()) {
        tried.add(new Sourced<>(folder.path(), via));
      }
      for (Path variant : folder.variants()) {
        Hit hit = attempt(variant.resolve(name), via, folder.path(), tried);
        if (hit != null) {
          return hit;
        }
      }
    }
    return null;
  }

  private @Nullable Hit attempt(
      Path file, String via, Path place, Collection<Sourced<Path>> tried) {
    Candidate candidate = objects.at(file);
    if (candidate instanceof Candidate.Absent) {
      tried.add(new Sourced<>(place, via));
      return null;
    }
    if (candidate instanceof Candidate.Skipped(String reason)) {
      tried.add(new Sourced<>(file, via + ", " + reason));
      return null;
    }
    return new Hit(file, via, candidate);
  }
}
