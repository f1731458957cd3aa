package rocvet.commands.explain;

import java.util.regex.Pattern;
import rocvet.host.Host;

/** Tells an error that was given as the argument from the name of a file, mistyped or not. */
final class ErrorArgument {
  /** What messages have, and the names that people give their files do not. */
  private static final Pattern MESSAGE = Pattern.compile("\\S\\s*\\n\\s*\\S|: |[\"`]| '| /");

  private static final Pattern PATH =
      Pattern.compile(
          "(?i)^(?:\\.{0,2}/|~\\w*/|[a-z]:\\\\)|/$"
              + "|\\.(?:logs?|txt|out|err|md|gz|json|ipynb|html|[oe]\\d+)(?:\\.\\d+)?$");

  /** A folder or any other ending counts in a few words, unless it is a library's or a header's. */
  private static final Pattern SHORT_PATH =
      Pattern.compile("(?i)/|\\.(?!(?:so|dll|h|hpp|dat)$)[a-z]{1,4}$");

  private static final int FEW_WORDS = 3;

  private ErrorArgument() {}

  static boolean isText(Host host, String argument) {
    String text = argument.strip();
    int words = text.split("\\s+", -1).length;
    if (words < 2 || host.exists(host.absolute(argument))) {
      return false;
    }
    if (MESSAGE.matcher(text).find()) {
      return true;
    }
    int slash = text.indexOf('/');
    return !PATH.matcher(text).find()
        && !(words <= FEW_WORDS && SHORT_PATH.matcher(text).find())
        && !(slash > 0 && host.isDirectory(host.absolute(text.substring(0, slash))));
  }
}
