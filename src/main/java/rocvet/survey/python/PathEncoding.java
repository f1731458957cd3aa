package rocvet.survey.python;

import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import rocvet.host.Host;
import rocvet.text.NotUtf8Exception;

/** Refuses to go on where a path that is not UTF-8 would be taken for one that does not exist. */
public final class PathEncoding {
  private static final Pattern JUDGED =
      Pattern.compile(
          "HOME|LD_LIBRARY_PATH|LD_PRELOAD|PYTHON(PATH|HOME|USERBASE)"
              + "|(XDG|ROC|HIP|HSA|MIOPEN)\\w*(PATH|HOME|ROOT|CACHE_DIR)");

  private PathEncoding() {}

  /** Named is whether the user said which Python, so that no variable had a part in the choice. */
  public static void require(Host host, Optional<PythonChoice> choice, boolean named) {
    String why = choice.map(PythonChoice::why).orElse("nothing on PATH");
    new TreeMap<>(host.variables())
        .forEach(
            (name, value) -> {
              if (NotUtf8Exception.affects(value)
                  && (JUDGED.matcher(name).matches() || (!named && couldChoose(name, why)))) {
                for (String entry : value.split(":", -1)) {
                  if (name.equals("PATH") && isFolderOf(host, entry, choice)) {
                    break;
                  }
                  requirePath(host, name + " has " + entry, entry);
                }
              }
            });
    if (choice.isPresent()) {
      String interpreter = choice.get().interpreter().toString();
      requirePath(host, interpreter, interpreter);
      // No remedy and no journal could name it.
      if (choice.get().interpreter().startsWith(Host.UNNAMED_FOLDER)) {
        throw new NotUtf8Exception(host.real(choice.get().prefix()).toString());
      }
    }
  }

  private static boolean couldChoose(String variable, String why) {
    return switch (variable) {
      case "VIRTUAL_ENV" -> true;
      case "CONDA_PREFIX" -> !why.equals("VIRTUAL_ENV");
      case "PATH" -> why.endsWith(" on PATH");
      default -> false;
    };
  }

  private static boolean isFolderOf(Host host, String entry, Optional<PythonChoice> choice) {
    return choice
        .filter(found -> host.absolute(entry).normalize().equals(found.interpreter().getParent()))
        .isPresent();
  }

  private static void requirePath(Host host, String subject, String path) {
    if (NotUtf8Exception.affects(path) && !host.exists(host.absolute(path))) {
      throw new NotUtf8Exception(subject);
    }
  }
}
