package rocvet.survey.files;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Reads lines of key=value, as in pyvenv.cfg and os-release. */
public final class KeyValueFile {
  private KeyValueFile() {}

  /** The keys are in lower case, and the last line for a key wins. */
  public static Map<String, String> parse(String text) {
    Map<String, String> values = new HashMap<>();
    for (String line : text.lines().toList()) {
      String[] pair = line.split("=", 2);
      if (pair.length == 2 && line.indexOf('\0') < 0) {
        values.put(pair[0].strip().toLowerCase(Locale.ROOT), pair[1].strip());
      }
    }
    return values;
  }
}
