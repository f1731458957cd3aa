package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Variables;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.host.TextInput;
import rocvet.text.BadInputException;
import rocvet.text.JsonReader;

/**
 * A Jupyter kernel's kernel.json.
 *
 * @param env by name, with the values as they are written
 */
public record KernelSpec(
    Path file,
    String displayName,
    String language,
    List<String> argv,
    Map<String, Variables.Assignment> env) {
  static final String FILE = "kernel.json";

  private static final int LARGEST = 1 << 20;
  private static final JsonReader JSON = new JsonReader("it", 50, LARGEST, LARGEST);
  private static final Pattern KEY = Pattern.compile("\"(\\w++)\"\\s*+:");

  /** Python's string.Template, through which Jupyter passes each value. */
  private static final Pattern TEMPLATE =
      Pattern.compile("\\$(?:\\$|([A-Za-z_]\\w*+)|\\{([A-Za-z_]\\w*+)\\})");

  static KernelSpec read(Host host, Path file) throws IOException {
    try (BinaryFile opened = host.open(file)) {
      if (opened.size() > LARGEST) {
        throw new IOException("it is larger than " + (LARGEST >> 20) + " MiB");
      }
    }
    return parse(file, host.bytes(file));
  }

  static KernelSpec parse(Path file, byte[] bytes) throws IOException {
    String text = TextInput.decode(bytes);
    Object tree;
    try {
      tree = JSON.read(text);
    } catch (BadInputException e) {
      throw new IOException(e.getMessage(), e);
    }
    List<String> argv = new ArrayList<>();
    for (Object word : JsonReader.at(tree, List.class, "argv").orElse(List.of())) {
      argv.add(text(word, "a word of \"argv\""));
    }
    if (argv.isEmpty()) {
      throw new IOException("it has no \"argv\", the command that starts the kernel");
    }
    if (JsonReader.at(tree, Object.class, "env").filter(env -> !(env instanceof Map)).isPresent()) {
      throw new IOException("its \"env\" must have the form {\"NAME\": \"value\"}");
    }
    Map<?, ?> stated = JsonReader.at(tree, Map.class, "env").orElse(Map.of());
    Map<String, Integer> lines = linesOfKeys(text);
    Map<String, Variables.Assignment> env = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : stated.entrySet()) {
      String name = text(entry.getKey(), "a name in \"env\"");
      String value = text(entry.getValue(), "the value of " + name);
      env.put(name, new Variables.Assignment(name, value, file, lines.getOrDefault(name, 1)));
    }
    return new KernelSpec(
        file,
        JsonReader.at(tree, String.class, "display_name").orElse(""),
        JsonReader.at(tree, String.class, "language").orElse("python"),
        List.copyOf(argv),
        env);
  }

  /** Jupyter knows a kernel by its folder's name. */
  public String name() {
    return nameOf(file);
  }

  static String nameOf(Path file) {
    return String.valueOf(file.resolveSibling("").getFileName());
  }

  boolean isPython() {
    return language.regionMatches(true, 0, "python", 0, "python".length());
  }

  /** What it sets, when a Jupyter with these variables starts it. */
  Map<String, String> variables(Map<String, String> jupyters) {
    Map<String, String> values = new LinkedHashMap<>();
    env.forEach((name, line) -> values.put(name, substituted(line.value(), jupyters)));
    return values;
  }

  /** A name that is not set stays as it is written. */
  private static String substituted(String value, Map<String, String> variables) {
    return TEMPLATE
        .matcher(value)
        .replaceAll(
            match -> {
              String name = match.group(match.group(1) == null ? 2 : 1);
              return Matcher.quoteReplacement(
                  name == null ? "$" : variables.getOrDefault(name, match.group()));
            });
  }

  private static String text(@Nullable Object value, String what) throws IOException {
    if (value instanceof String text && text.codePoints().allMatch(KernelSpec::canBePassed)) {
      return text;
    }
    throw new IOException(
        what
            + (value instanceof String ? " has a forbidden character" : " is not in quotes")
            + ", so Jupyter cannot start this kernel");
  }

  private static boolean canBePassed(int codePoint) {
    return codePoint != 0 && Character.getType(codePoint) != Character.SURROGATE;
  }

  /** Of two equal keys the last counts, as it does for the value. */
  private static Map<String, Integer> linesOfKeys(String text) {
    Map<String, Integer> lines = new LinkedHashMap<>();
    int number = 0;
    for (String line : text.lines().toList()) {
      number++;
      for (Matcher key = KEY.matcher(line); key.find(); ) {
        lines.put(key.group(1), number);
      }
    }
    return lines;
  }
}
