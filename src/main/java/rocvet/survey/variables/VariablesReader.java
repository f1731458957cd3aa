package rocvet.survey.variables;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Hook;
import rocvet.facts.RocmInstall;
import rocvet.facts.Variables;
import rocvet.host.Host;
import rocvet.survey.rocm.InstallsReader;
import rocvet.tables.KnownVariable;

/** Reads the variables that bear on ROCm, where they are set, and what their paths lead to. */
public final class VariablesReader {
  private static final int MOST_SCRIPTS = 200;
  private static final List<String> HOME_PROFILES =
      List.of(
          ".profile",
          ".bash_profile",
          ".bash_login",
          ".bashrc",
          ".bash_aliases",
          ".zshenv",
          ".zprofile",
          ".zshrc",
          ".cshrc",
          ".tcshrc",
          ".pam_environment",
          ".config/fish/config.fish",
          ".config/fish/fish_variables");

  private VariablesReader() {}

  /** The values alone, which costs no file access. */
  public static Variables values(Host host) {
    Map<String, String> kept = new TreeMap<>();
    host.variables()
        .forEach(
            (name, value) -> {
              if (KnownVariable.isKept(name, value)) {
                kept.put(name, value);
              }
            });
    // Streaming a sorted map's entries would have the JVM generate a class.
    return Variables.of(Collections.unmodifiableMap(new LinkedHashMap<>(kept)));
  }

  /** With the activate scripts of the environment at that prefix, if there is one. */
  public static Variables read(Host host, @Nullable Path prefix) {
    Map<String, String> values = values(host).values();
    Predicate<String> inForce = name -> values.containsKey(name) && isRocms(name);
    List<Path> scripts =
        host.children(host.workingDirectory(), name -> name.endsWith(".sh") || name.equals(".env"));
    return new Variables(
        values,
        values.keySet().stream().anyMatch(inForce)
            ? new ShellAssignments(host, inForce).in(profiles(host, prefix))
            : List.of(),
        new ShellAssignments(host, VariablesReader::isRocms)
            .in(scripts.subList(0, Math.min(scripts.size(), MOST_SCRIPTS))),
        folders(host, values),
        Hook.NONE);
  }

  private static boolean isRocms(String name) {
    return KnownVariable.named(name)
        .map(known -> known.role() != KnownVariable.Role.CONTEXT)
        .orElseGet(
            () ->
                KnownVariable.meantBy(name).isPresent()
                    && !name.equals(name.toLowerCase(Locale.ROOT)));
  }

  private static List<Path> profiles(Host host, @Nullable Path prefix) {
    List<Path> files = new ArrayList<>();
    Stream.of("environment", "profile", "bash.bashrc", "bashrc", "zsh/zshenv", "zshenv")
        .forEach(name -> files.add(Path.of("/etc", name)));
    List<Path> folders =
        new ArrayList<>(List.of(Path.of("/etc/profile.d"), Path.of("/etc/environment.d")));
    folders.add(Path.of("/.singularity.d/env"));
    host.home()
        .ifPresent(
            home -> {
              HOME_PROFILES.forEach(name -> files.add(home.resolve(name)));
              Stream.of(".bashrc.d", ".config/environment.d", ".config/fish/conf.d")
                  .forEach(name -> folders.add(home.resolve(name)));
            });
    if (prefix != null) {
      files.addAll(
          host.children(
              prefix.resolve("bin"),
              name -> name.startsWith("activate") || name.equals("postactivate")));
      files.add(prefix.resolve("conda-meta/state"));
      folders.add(prefix.resolve("etc/conda/activate.d"));
    }
    files.add(host.absolute(".envrc"));
    folders.forEach(folder -> files.addAll(host.children(folder, _ -> true)));
    return files;
  }

  private static Map<String, Variables.Folder> folders(Host host, Map<String, String> values) {
    Map<String, Variables.Folder> folders = new TreeMap<>();
    values.forEach(
        (name, value) -> {
          // A misspelled variable's path tells whether the right name would help.
          if (KnownVariable.named(KnownVariable.meantBy(name).orElse(name))
              .filter(known -> known.role().isPath())
              .isPresent()) {
            for (String entry : value.split(":", -1)) {
              Path path = host.absolute(entry);
              boolean missing = entry.isEmpty() || host.isAbsent(path);
              Optional<RocmInstall> install =
                  missing ? Optional.empty() : InstallsReader.holding(host, path);
              folders.put(
                  entry,
                  new Variables.Folder(
                      missing, install.flatMap(RocmInstall::release).orElse(null)));
            }
          }
        });
    return folders;
  }
}
