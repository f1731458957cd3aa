package rocvet.host;

import java.util.HashMap;
import java.util.Map;

/** Undoes what the launcher did to the environment to protect the JVM. */
public final class UserEnvironment {
  private static final String SAVED = "ROCVET_SAVED";

  private UserEnvironment() {}

  public static Map<String, String> restore(Map<String, String> current) {
    Map<String, String> restored = new HashMap<>(current);
    String names = restored.remove(SAVED);
    if (names != null) {
      for (String name : names.split(" ", -1)) {
        String original = restored.remove(SAVED + "_" + name);
        if (original == null) {
          restored.remove(name);
        } else {
          restored.put(name, original);
        }
      }
    }
    return restored;
  }
}
