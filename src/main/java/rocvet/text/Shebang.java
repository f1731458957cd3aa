package rocvet.text;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads which interpreter a script's first line asks for. */
public final class Shebang {
  /** How pip and uv start the second line where a path is too long for the first, or has blanks. */
  private static final String THROUGH_SH = "#!/bin/sh\n'''exec' ";

  private static final int LONGEST = 4096;
  private static final Pattern SHELL = Pattern.compile("(?:^|[/\\s])(?:ba|da|z|k|a)?sh(?:\\s|$)");

  /** A whole path, which may have blanks; or a word, as after env. */
  private static final Pattern PYTHON =
      Pattern.compile(
          "^\\s*+[\"']?(?!.* /)(/[^\"'\\p{Cntrl}]*/python[0-9.]*t?)(?![\\w/-])"
              + "|(?:^|\\s)((?:[^\\s\"'\\p{Cntrl}]*/)?python[0-9.]*t?)(?![\\w/-])");

  private Shebang() {}

  /** Whether it is sh, or a shell with the same grammar. */
  public static boolean namesShell(String script) {
    return SHELL.matcher(command(script)).find();
  }

  /** The Python as it is written: a path, or a name to find on PATH. */
  public static Optional<String> python(String script) {
    Matcher python = PYTHON.matcher(command(script));
    return python.find()
        ? Optional.of(python.group(python.group(1) == null ? 2 : 1))
        : Optional.empty();
  }

  /** Whether it is an installer's launcher for Python, though its first line names sh. */
  public static boolean isThroughSh(String script) {
    return script.startsWith(THROUGH_SH);
  }

  private static String command(String script) {
    if (!script.startsWith("#!")) {
      return "";
    }
    int start = isThroughSh(script) ? THROUGH_SH.length() : "#!".length();
    return script
        .substring(start, Math.min(script.length(), LONGEST))
        .lines()
        .findFirst()
        .orElse("");
  }
}
