package rocvet.commands.install;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Requirement;
import rocvet.facts.Secrets;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.NamedInput;
import rocvet.host.TextInput;
import rocvet.text.BadInputException;

/** Reads pip's requirements files, with those that they include, into one list. */
final class RequirementsFile {
  private static final int MOST_BYTES = 8 << 20;
  private static final int MOST_FILES = 100;
  private static final int MOST_ENTRIES = 10_000;

  /** Of a line, less its hashes. */
  private static final int LONGEST = 4_000;

  private static final Pattern COMMENT = Pattern.compile("(?<!\\S)#");
  private static final Pattern OPTION = Pattern.compile("(?<!\\S)(?:--[a-z]|-[a-zA-Z](?=\\s|$))");
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++");
  private static final Pattern URL = Pattern.compile("(?i)(?:[a-z][a-z0-9+.-]*+://|file:).*");
  private static final Pattern NAMED_URL =
      Pattern.compile("(\\p{Alnum}[\\w.-]*+\\s*+(?:\\[[^]]*+])?)\\s*+@\\s*+(\\S.*)");
  private static final Pattern WHEEL =
      Pattern.compile("(?:^|/)(\\w[\\w.]*+)-([0-9][^-/]*+)-[^/]*\\.whl(?:[?#\\[]|$)");
  private static final Pattern EGG = Pattern.compile("[#&]egg=([\\w.-]++)");
  private static final Map<String, String> LONG_NAMES =
      Map.of(
          "-r", "--requirement",
          "-c", "--constraint",
          "-e", "--editable",
          "-i", "--index-url",
          "-f", "--find-links");
  private static final Set<String> VALUED =
      Set.of(
          "--extra-index-url", "--trusted-host", "--no-binary", "--only-binary", "--use-feature");
  private static final Set<String> FLAGS =
      Set.of("--no-index", "--pre", "--prefer-binary", "--require-hashes");

  /** What a line says. */
  sealed interface Entry {}

  /** An option for the installer, by its long name. A flag's value is empty. */
  record Option(String name, String value) implements Entry {
    @Override
    public String toString() {
      return (name + " " + value).strip();
    }
  }

  /**
   * A package to install, or with {@code constraint} a limit on one that may come.
   *
   * @param requirement with the marker. Its name is empty for a URL or a path that does not tell
   * @param text how an installer is to be asked, without the marker; a path is absolute
   * @param options its hashes, and any other option of its own
   */
  record Wanted(Requirement requirement, Form form, String text, String options, boolean constraint)
      implements Entry {
    Wanted spelled(String other, Requirement as) {
      return new Wanted(as, form, other, "", constraint);
    }

    /** As a line of a file, without its options. */
    String line() {
      return text + (requirement.marker().isEmpty() ? "" : " ; " + requirement.marker());
    }
  }

  /** Where a package comes from. */
  enum Form {
    INDEX,
    URL,
    PATH,
    EDITABLE
  }

  private final Host host;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<List<Object>> visited = new HashSet<>();
  private int room = MOST_BYTES;
  private String place = "-r";

  private RequirementsFile(Host host) {
    this.host = host;
  }

  /** Fails with the file and line of whatever pip would not take. */
  static List<Entry> read(Host host, List<String> files) {
    RequirementsFile reader = new RequirementsFile(host);
    for (String name : files) {
      reader.place = "-r";
      reader.include(host.workingDirectory(), name, false);
    }
    return List.copyOf(reader.entries);
  }

  private void include(Path folder, String name, boolean constraint) {
    if (URL.matcher(name).matches() && !name.startsWith("file:")) {
      if (!constraint) {
        throw bad(name + ": rocvet opens no connection itself; save that file, and name the copy");
      }
      add(new Option("--constraint", name));
      return;
    }
    Path file = path(folder, name);
    if (!visited.add(List.of(host.real(file), constraint))) {
      return;
    }
    if (visited.size() > MOST_FILES) {
      throw bad("more than " + MOST_FILES + " files of requirements");
    }
    if (name.matches("(?i).*(\\.(toml|ya?ml|lock|cfg|py|ipynb)|Pipfile)")) {
      throw bad(
          name + " is no requirements file of pip's; for a project's folder, write -e . in one");
    }
    StringBuilder joined = new StringBuilder();
    int number = 0;
    for (String line : (Iterable<String>) (text(file, name) + "\n\n").lines()::iterator) {
      number++;
      if (joined.isEmpty()) {
        place = name + ", line " + number;
      }
      Matcher comment = COMMENT.matcher(line);
      String code = (comment.find() ? line.substring(0, comment.start()) : line).stripTrailing();
      if (code.endsWith("\\")) {
        joined.append(code, 0, code.length() - 1);
      } else {
        line(file.resolveSibling(""), joined.append(code).toString().strip(), constraint);
        joined.setLength(0);
      }
    }
  }

  private String text(Path file, String name) {
    byte[] bytes;
    try (InputStream in = NamedInput.open(host, file)) {
      bytes = in.readNBytes(room + 1);
    } catch (IOException e) {
      throw bad(name + ": " + IoErrors.describe(e));
    }
    room -= bytes.length;
    if (room < 0) {
      throw bad(name + ": more than " + (MOST_BYTES >> 20) + " MiB of requirements");
    }
    String text = TextInput.decode(bytes);
    if (text.indexOf('\0') >= 0) {
      throw bad(name + " is no text, or is UTF-16 with no byte order mark; save it as UTF-8");
    }
    // What comes with a line that was copied from a web page, or with two files that were joined.
    return text.replaceAll("[\\uFEFF\\u200B\\x1A]", "").replaceAll("\\h", " ");
  }

  private void line(Path folder, String line, boolean constraint) {
    if (line.isEmpty()) {
      return;
    }
    if (line.startsWith("-")) {
      options(folder, bounded(line), constraint);
      return;
    }
    Matcher option = OPTION.matcher(line);
    int end = option.find() ? option.start() : line.length();
    String options = line.substring(end).replaceAll("--hash +", "--hash=");
    for (String word : options.isEmpty() ? new String[0] : options.split(" +", -1)) {
      if (word.startsWith("-") && !word.matches("--hash=.+|--config-settings(=.*)?|-C")) {
        // pip skips it here, and the author clearly meant it.
        options(folder, bounded(options), constraint);
        options = "";
        break;
      }
    }
    add(wanted(bounded(line.substring(0, end).strip()), options, constraint, false));
  }

  private void options(Path folder, String line, boolean constraint) {
    List<String> words =
        new ArrayList<>(WORD.matcher(line).results().map(word -> word.group()).toList());
    while (!words.isEmpty()) {
      String word = words.removeFirst();
      int cut = word.startsWith("--") ? (word + "=").indexOf('=') : Math.min(2, word.length());
      String name = LONG_NAMES.getOrDefault(word.substring(0, cut), word.substring(0, cut));
      if (FLAGS.contains(name)) {
        add(new Option(name, ""));
        continue;
      }
      if (!VALUED.contains(name) && !LONG_NAMES.containsValue(name)) {
        throw bad(word + " is not an option of a requirements file");
      }
      StringBuilder value = new StringBuilder(word.substring(cut).replaceFirst("^=", ""));
      // A path may have blanks, and an editable one a marker.
      while (!words.isEmpty() && (value.isEmpty() || !words.getFirst().startsWith("-"))) {
        value.append(value.isEmpty() ? "" : " ").append(words.removeFirst());
      }
      if (value.isEmpty()) {
        throw bad(word + " needs a value");
      }
      option(folder, name, value.toString().replaceFirst("^(['\"])(.*?)\\1", "$2"), constraint);
    }
  }

  private void option(Path folder, String name, String value, boolean constraint) {
    switch (name) {
      case "--requirement" -> include(folder, value, false);
      case "--constraint" -> include(folder, value, true);
      case "--editable" -> add(wanted(value, "", constraint, true));
      case "--find-links" -> {
        boolean asItIs = URL.matcher(value).matches() || value.contains("${");
        Path near = asItIs ? folder : path(folder, value);
        Path links = asItIs || host.exists(near) ? near : path(host.workingDirectory(), value);
        add(new Option(name, asItIs ? value : host.physical(links).toUri().toString()));
      }
      default -> add(new Option(name, value));
    }
  }

  private Wanted wanted(String text, String options, boolean constraint, boolean editable) {
    Matcher named = NAMED_URL.matcher(text);
    boolean url = named.matches() || URL.matcher(text).matches() || text.startsWith("${");
    // A URL may hold a semicolon of its own.
    String[] parts = text.split(url ? " ;|; " : ";", 2);
    String target = parts[0].strip();
    String marker = parts.length > 1 ? parts[1].strip() : "";
    if (!marker.isEmpty() && !marker.matches(".*(['\"]).*\\1.*")) {
      throw bad(text + ": what follows the semicolon is no condition; a comment starts with #");
    }
    boolean local =
        target.startsWith("file:")
            || (!url
                && (editable
                    || target.matches("[.~].*|[^ <>=!]*/.*|[^<>=!]*\\.(whl|zip|tgz|tar\\.gz)")));
    if (local) {
      int extras = target.endsWith("]") ? target.lastIndexOf('[') : -1;
      String name = extras < 0 ? target : target.substring(0, extras);
      Path path = path(host.workingDirectory(), name.replaceFirst("#egg=.*", ""));
      if (!host.exists(path) && !WHEEL.matcher(target).find()) {
        throw bad(name + " is not there; as with pip, such a path starts at the current folder");
      }
      return new Wanted(
          told(target, null, marker),
          editable ? Form.EDITABLE : Form.PATH,
          host.physical(path) + (extras < 0 ? "" : target.substring(extras)),
          options,
          constraint);
    }
    if (url) {
      String name = named.matches() ? named.group(1) : null;
      Form form = editable ? Form.EDITABLE : Form.URL;
      return new Wanted(told(target, name, marker), form, target, options, constraint);
    }
    Requirement requirement =
        Requirement.parse(target.toLowerCase(Locale.ROOT) + ";" + marker)
            .orElseThrow(() -> bad(text + " is not a requirement such as numpy or numpy==2.1"));
    return new Wanted(requirement, Form.INDEX, target, options, constraint);
  }

  /** What a URL or a path tells of its package: a wheel's name has the version too. */
  private static Requirement told(String target, @Nullable String name, String marker) {
    Matcher wheel = WHEEL.matcher(target.replaceAll("%2[Bb]", "+"));
    Matcher egg = EGG.matcher(target);
    boolean isWheel = wheel.find();
    String known = name != null ? name : isWheel ? wheel.group(1) : egg.find() ? egg.group(1) : "";
    return Optional.of(known + (isWheel ? "==" + wheel.group(2) : "") + ";" + marker)
        .flatMap(Requirement::parse)
        .orElse(new Requirement("", List.of(), List.of(), marker));
  }

  private Path path(Path folder, String name) {
    try {
      if (name.startsWith("file:")) {
        String path = URI.create(name.replace(" ", "%20")).getSchemeSpecificPart();
        return folder.resolve(path.replaceFirst("^//(localhost)?", "")).normalize();
      }
      if (name.isBlank() || name.startsWith("~/")) {
        return InstallRequest.folder(host, "-r", name);
      }
      Path typed = folder.resolve(name).normalize();
      // As it was written on Windows.
      return host.exists(typed) ? typed : folder.resolve(name.replace('\\', '/')).normalize();
    } catch (IllegalArgumentException e) {
      throw bad(name + " is no path");
    }
  }

  private String bounded(String line) {
    if (line.length() > LONGEST) {
      throw bad("longer than " + LONGEST + " characters");
    }
    return line;
  }

  private void add(Entry entry) {
    if (entries.size() == MOST_ENTRIES) {
      throw bad("more than " + MOST_ENTRIES + " requirements");
    }
    entries.add(entry);
  }

  private BadInputException bad(String problem) {
    return new BadInputException(Secrets.cut(place + (place.equals("-r") ? " " : ": ") + problem));
  }
}
