package rocvet.survey.python;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.facts.PythonSetup;
import rocvet.host.Host;
import rocvet.survey.files.VersionFile;
import rocvet.text.NotUtf8Exception;

/** Finds other environments that have a torch, for a user who may have meant one of them. */
public final class NearbyEnvironments {
  private static final int MOST_SHOWN = 5;
  private static final int MOST_TRIED = 300;
  private static final List<String> COLLECTIONS =
      List.of(
          ".virtualenvs",
          ".venvs",
          "venvs",
          "envs",
          ".conda/envs",
          "miniconda3/envs",
          "anaconda3/envs",
          "miniforge3/envs",
          "micromamba/envs",
          ".pyenv/versions");

  private NearbyEnvironments() {}

  public static List<PythonSetup.Nearby> find(Host host, Path except) {
    List<Path> prefixes = new ArrayList<>(host.children(host.workingDirectory(), _ -> true));
    prefixes.addAll(host.children(except.resolveSibling("."), _ -> true));
    Stream.of("VIRTUAL_ENV", "CONDA_PREFIX")
        .forEach(name -> host.variable(name).map(host::absolute).ifPresent(prefixes::addFirst));
    host.home()
        .ifPresent(
            home -> {
              Stream.of(".venv", "venv").map(home::resolve).forEach(prefixes::add);
              COLLECTIONS.forEach(
                  name -> prefixes.addAll(host.children(home.resolve(name), _ -> true)));
              host.value(home.resolve(".conda/environments.txt"))
                  .orElse("")
                  .lines()
                  .filter(line -> line.startsWith("/") && line.indexOf('\0') < 0)
                  .forEach(line -> prefixes.add(Path.of(line)));
            });
    prefixes.add(Path.of("/opt/venv"));
    return prefixes.stream()
        .filter(prefix -> host.exists(prefix.resolve("bin/python")))
        .limit(MOST_TRIED)
        .map(host::real)
        .distinct()
        .filter(prefix -> !NotUtf8Exception.affects(prefix))
        .filter(prefix -> !prefix.equals(host.real(except)))
        .flatMap(prefix -> withTorch(host, prefix).stream())
        .limit(MOST_SHOWN)
        .toList();
  }

  private static Optional<PythonSetup.Nearby> withTorch(Host host, Path prefix) {
    return SiteFolders.under(host, prefix).stream()
        .map(site -> host.value(site.resolve("torch/version.py")).orElse(""))
        .flatMap(text -> VersionFile.parse(text).version().stream())
        .findFirst()
        .map(version -> new PythonSetup.Nearby(prefix, version));
  }
}
