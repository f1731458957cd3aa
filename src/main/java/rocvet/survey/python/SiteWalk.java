package rocvet.survey.python;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.text.NotUtf8Exception;

/** Follows Python's start-up through site folders and their .pth files, and runs none of it. */
final class SiteWalk {
  private final Host host;
  private final SequencedSet<Path> folders;
  private final Set<Path> visited = new HashSet<>();
  private @Nullable Path opaque;

  SiteWalk(Host host, List<Path> pythonPath, List<Path> sites) {
    this.host = host;
    folders = new LinkedHashSet<>(pythonPath);
    sites.forEach(this::addSite);
    for (String name : List.of("sitecustomize.py", "usercustomize.py")) {
      folders.stream()
          .map(folder -> folder.resolve(name))
          .filter(host::isFile)
          .findFirst()
          .ifPresent(file -> apply(file, StartupCode.ofModule(host.value(file).orElse(""))));
    }
  }

  List<Path> folders() {
    return List.copyOf(folders);
  }

  /** A file whose code may bring in a torch from elsewhere. */
  Optional<Path> opaque() {
    return Optional.ofNullable(opaque);
  }

  private void addSite(Path site) {
    if (!visited.add(host.real(site))) {
      return;
    }
    folders.add(site);
    for (Path file : host.children(site, name -> name.endsWith(".pth") && !name.startsWith("."))) {
      StartupCode code = StartupCode.ofPth(host.value(file).orElse(""));
      apply(file, code);
      for (String module : code.modules()) {
        // An editable install's finder, like virtualenv's, serves only the packages that it names.
        Path source = site.resolve(module + ".py");
        String text = module.contains("editable") ? "" : host.value(source).orElse("");
        if (text.contains("torch") || text.contains("sys.path.")) {
          apply(source, StartupCode.ofModule(text));
        }
      }
    }
  }

  private void apply(Path file, StartupCode code) {
    if (code.opaque()) {
      opaque = file;
    }
    for (StartupCode.Addition addition : code.additions()) {
      Path folder = file.resolveSibling(addition.folder()).normalize();
      if (host.isDirectory(folder)) {
        switch (addition.kind()) {
          case FIRST -> folders.addFirst(folder);
          case LAST -> folders.add(folder);
          case SITE -> addSite(folder);
        }
      } else if (NotUtf8Exception.affects(folder)) {
        opaque = file;
      }
    }
  }
}
