package rocvet.survey.python;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.facts.PipGuard;
import rocvet.facts.Requirement;
import rocvet.host.Host;

/**
 * A pip.conf, as Python's configparser reads it, and the constraints that such files give pip.
 *
 * @param lines its text, split at each line feed
 */
public record PipConfig(List<String> lines, List<Setting> settings) {
  public static final String FILE = "pip.conf";
  public static final String CONSTRAINT = "constraint";

  /**
   * A key with the words of its value, or a section's header, whose key is empty.
   *
   * @param first the index of its first line; likewise the last
   */
  public record Setting(String section, String key, List<String> words, int first, int last) {}

  public static PipConfig parse(String text) {
    List<String> lines = List.of(text.split("\n", -1));
    List<Setting> settings = new ArrayList<>();
    String section = "";
    int keyIndent = Integer.MAX_VALUE;
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at).strip();
      int indent = indentOf(lines.get(at)).length();
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      if (indent > keyIndent) {
        Setting open = settings.removeLast();
        open.words().addAll(words(line));
        settings.add(new Setting(section, open.key(), open.words(), open.first(), at));
      } else if (line.startsWith("[") && line.contains("]")) {
        section = line.substring(1, line.lastIndexOf(']'));
        settings.add(new Setting(section, "", List.of(), at, at));
        keyIndent = Integer.MAX_VALUE;
      } else {
        String[] parts = line.split("[=:]", 2);
        String key = parts[0].strip().toLowerCase(Locale.ROOT).replaceFirst("^--", "");
        List<String> words = new ArrayList<>(words(parts.length < 2 ? "" : parts[1]));
        settings.add(new Setting(section, key, words, at, at));
        keyIndent = indent;
      }
    }
    return new PipConfig(lines, settings);
  }

  public static String indentOf(String line) {
    return line.substring(0, line.length() - line.stripLeading().length());
  }

  public Optional<Setting> find(String section, String key) {
    return settings.stream()
        .filter(each -> each.section().equals(section) && each.key().equals(key))
        .findFirst();
  }

  public List<String> constraints(String section) {
    return find(section, CONSTRAINT).map(Setting::words).orElse(List.of());
  }

  public static PipConfig read(Host host, Path file) {
    return parse(host.value(file).orElse(""));
  }

  /** Empty unless the environment's pip.conf names rocvet's constraints. */
  public static Optional<PipGuard> guard(Host host, Path prefix) {
    Path config = prefix.resolve(FILE);
    Path own = prefix.resolve(PipGuard.FILE);
    Optional<String> named =
        read(host, config).constraints("install").stream().filter(PipConfig::isGuard).findFirst();
    Path file =
        named
            .flatMap(url -> url.equals(urlOf(host, own)) ? Optional.of(own) : local(url))
            .orElse(null);
    if (file == null) {
      return Optional.empty();
    }
    List<String> lines = host.value(file).orElse("").lines().map(String::strip).toList();
    Stream<Path> included =
        lines.stream()
            .filter(line -> line.startsWith("-c "))
            .flatMap(line -> local(line.substring("-c ".length())).stream());
    return Optional.of(
        new PipGuard(
            config,
            file,
            file.equals(own) || host.isSameFile(file, own),
            Stream.concat(Stream.of(file), included)
                .filter(host::isAbsent)
                .findFirst()
                .orElse(null),
            lines.stream()
                .flatMap(line -> Requirement.parse(line).stream())
                .filter(pin -> pin.pinned().isPresent())
                .map(String::valueOf)
                .limit(100)
                .toList(),
            host.isWritable(prefix)));
  }

  /** pip splits a plain path at its blanks. */
  public static String urlOf(Host host, Path file) {
    Path real = host.real(file.resolveSibling("")).resolve(String.valueOf(file.getFileName()));
    return host.physical(real).toUri().toString();
  }

  public static boolean isGuard(String word) {
    return word.endsWith("/" + PipGuard.FILE);
  }

  /** The constraints that pip's files would give an install there, but for the guard. */
  public static List<String> usersConstraints(Host host, Path prefix) {
    List<Path> files = new ArrayList<>();
    Stream.of(host.variable("XDG_CONFIG_DIRS").orElse("/etc/xdg").split(":", -1))
        .forEach(folder -> files.add(host.absolute(folder).resolve("pip").resolve(FILE)));
    files.add(Path.of("/etc", FILE));
    Optional<Path> named = host.variable("PIP_CONFIG_FILE").map(host::absolute);
    if (named.filter(host::exists).isEmpty()) {
      host.home().ifPresent(home -> files.add(home.resolve(".pip").resolve(FILE)));
      host.variable("XDG_CONFIG_HOME")
          .map(host::absolute)
          .or(() -> host.home().map(home -> home.resolve(".config")))
          .ifPresent(folder -> files.add(folder.resolve("pip").resolve(FILE)));
    }
    files.add(prefix.resolve(FILE));
    named.ifPresent(files::add);
    List<PipConfig> configs = files.reversed().stream().map(file -> read(host, file)).toList();
    return Stream.of("install", "global")
        .flatMap(section -> configs.stream().map(config -> config.constraints(section)))
        .map(words -> words.stream().filter(word -> !isGuard(word)).toList())
        .filter(words -> !words.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /**
   * The variable under which pip pays no heed to an environment's own constraints, if one is set.
   */
  public static Optional<String> overridingVariable(Host host) {
    return host.variable("PIP_CONSTRAINT")
        .map(_ -> "PIP_CONSTRAINT")
        .or(
            () ->
                host.variable("PIP_CONFIG_FILE")
                    .filter(
                        file ->
                            file.equals("/dev/null")
                                || !read(host, host.absolute(file))
                                    .constraints("install")
                                    .isEmpty())
                    .map(_ -> "PIP_CONFIG_FILE"));
  }

  public static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+", -1));
  }

  private static Optional<Path> local(String word) {
    try {
      return word.startsWith("file:")
          ? Optional.of(Path.of(URI.create(word)))
          : Optional.of(Path.of(word)).filter(Path::isAbsolute);
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
