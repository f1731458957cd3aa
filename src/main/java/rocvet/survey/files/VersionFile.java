package rocvet.survey.files;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.Version;

/** The string constants of a Python file such as torch's version.py; the last assignment wins. */
public record VersionFile(Map<String, Optional<String>> constants) {
  private static final Pattern CONSTANT =
      Pattern.compile(
          "(?m)^(\\w{1,40}) *(?::[^=\\n"
              + "]{0,80})?= *(?:None\\b|'([^'\\n"
              + "]{0,200})'|\"([^\"\\n"
              + "]{0,200})\")");

  public static VersionFile parse(String text) {
    Map<String, Optional<String>> constants = new HashMap<>();
    Matcher match = CONSTANT.matcher(text);
    while (match.find()) {
      String value = match.group(2) == null ? match.group(3) : match.group(2);
      constants.put(match.group(1), Optional.ofNullable(value).filter(found -> !found.isEmpty()));
    }
    return new VersionFile(constants);
  }

  public Optional<String> get(String name) {
    return constants.getOrDefault(name, Optional.empty());
  }

  public Optional<String> version() {
    return get("__version__").filter(text -> Version.parse(text).isPresent());
  }
}
