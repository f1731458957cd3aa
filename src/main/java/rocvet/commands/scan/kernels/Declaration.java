package rocvet.commands.scan.kernels;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.SourceFile;

/**
 * Where a variable, a parameter, a function, a type or a macro gets its name.
 *
 * @param type the words before the name, such as "const unsigned", "#define" or "using"
 * @param value what it is defined or initialised as; empty if nothing
 */
record Declaration(int offset, String type, String value) {
  private static final int FARTHEST = 100_000;
  private static final int LONGEST = 200;
  private static final Pattern DEFINE = Pattern.compile("# ?define");
  private static final Pattern TYPE =
      Pattern.compile(
          "(?!#|(?:return|else|case|sizeof|new|delete|throw|do)\\b)(?:.*\\w"
              + "|.*(?:\\b(?:const|auto|void|unsigned|long|float|double|u?int|u?char)\\d?"
              + "|half2?|bfloat162?|_t) ?[*&][ *&]*)");

  /** The nearest one above the offset. Scopes are not followed. */
  static @Nullable Declaration above(SourceFile file, String name, int offset) {
    int i = file.bare.lastIndexOf(name, offset - 1);
    for (int tries = 0; i >= 0 && offset - i < FARTHEST && tries < LONGEST; tries++) {
      Declaration found = at(file, name, i);
      if (found != null) {
        return found;
      }
      i = file.bare.lastIndexOf(name, i - 1);
    }
    return null;
  }

  /** Null if the name is only used there. */
  static @Nullable Declaration at(SourceFile file, String name, int offset) {
    String bare = file.bare;
    int end = offset + name.length();
    if (file.isWordAt(offset - 1) || file.isWordAt(end)) {
      return null;
    }
    int start = offset;
    while (start > Math.max(0, offset - LONGEST)
        && "\n;{}(),=[".indexOf(bare.charAt(start - 1)) < 0) {
      start--;
    }
    String type = bare.substring(start, offset).strip().replaceAll("\\s+", " ");
    int limit = Math.min(bare.length(), end + LONGEST);
    if (DEFINE.matcher(type).matches()) {
      int last = Math.max(end, Math.min(limit, file.statement(offset).end()));
      return new Declaration(offset, "#define", bare.substring(end, last).strip());
    }
    String rest = bare.substring(end, limit).stripLeading();
    if (rest.isEmpty() || "=;,)[{(>".indexOf(rest.charAt(0)) < 0 || !TYPE.matcher(type).matches()) {
      return null;
    }
    boolean initialised = "={".indexOf(rest.charAt(0)) >= 0;
    String value =
        initialised ? rest.substring(1, Brackets.find(rest, ";,", 1, rest.length())) : "";
    return new Declaration(offset, type, value.strip());
  }

  boolean isMacro() {
    return type.equals("#define");
  }
}
