package rocvet.survey.script;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.shell.eval.Unknown;

/** The modulefiles of Environment Modules, which Lmod reads too. */
final class TclModule extends ModuleFile {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$(?:(?:::)?env\\((\\w++)\\)|\\{(\\w++)}|(\\w++))");

  /** EasyBuild's guard around a dependency, which is as good as none. */
  private static final Pattern UNLESS_LOADED =
      Pattern.compile("if\\s*+\\{\\s*+!\\s*+\\[\\s*+is-loaded [^\\]\\n]*+\\]\\s*+}\\s*+\\{");

  TclModule(String text, UnaryOperator<String> environment) {
    super(text, environment);
  }

  @Override
  void readAll() throws IOException {
    if (!text.startsWith("#%Module")) {
      throw new IOException("its file is no modulefile");
    }
    while (at < text.length()) {
      char c = text.charAt(at);
      Matcher guard = UNLESS_LOADED.matcher(text).region(at, text.length());
      if (c <= ' ' || c == ';' || c == '}') {
        guarded &= c != '}';
        at++;
      } else if (c == '#') {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else if (guard.lookingAt()) {
        at = guard.end();
        guarded = true;
      } else {
        statement();
      }
    }
  }

  private void statement() throws IOException {
    int line = line();
    List<String> words = new ArrayList<>();
    while (at < text.length() && "\n;}".indexOf(text.charAt(at)) < 0) {
      if (text.charAt(at) <= ' ' || text.startsWith("\\\n", at)) {
        at += text.charAt(at) == '\\' ? 2 : 1;
      } else {
        words.add(word());
      }
    }
    if (words.size() == 3 && words.getFirst().equals("set")) {
      locals.put(words.get(1), words.get(2));
    } else if (words.size() > 2 && words.getFirst().equals("module")) {
      command(words.get(1), words.subList(2, words.size()), line);
    } else if (!words.isEmpty()) {
      command(words.getFirst(), words.subList(1, words.size()), line);
    }
  }

  private String word() {
    if (text.charAt(at) == '{') {
      return nested('{', '}');
    }
    boolean quoted = text.charAt(at) == '"';
    at += quoted ? 1 : 0;
    StringBuilder value = new StringBuilder();
    while (at < text.length() && (quoted ? "\"" : " \t\n;}").indexOf(text.charAt(at)) < 0) {
      String piece = piece();
      value.append(value.length() > Short.MAX_VALUE ? "" : piece);
    }
    at += quoted && at < text.length() ? 1 : 0;
    return bounded(value);
  }

  private String piece() {
    char c = text.charAt(at);
    Matcher variable = c == '$' ? VARIABLE.matcher(text).region(at, text.length()) : null;
    if (variable != null && variable.lookingAt()) {
      at = variable.end();
      return variable.group(1) != null
          ? environment.apply(variable.group(1))
          : locals.getOrDefault(variable.group(variable.group(2) == null ? 3 : 2), Unknown.TEXT);
    }
    if (c == '[') {
      nested('[', ']');
      return Unknown.TEXT;
    }
    at = Math.min(text.length(), at + (c == '\\' ? 2 : 1));
    return c == '\\' ? Unknown.TEXT : String.valueOf(c);
  }

  /** What the brackets that open here hold. */
  private String nested(char open, char close) {
    int start = ++at;
    for (int depth = 1; at < text.length(); at++) {
      depth += text.charAt(at) == open ? 1 : text.charAt(at) == close ? -1 : 0;
      if (depth == 0) {
        return bounded(text.substring(start, at++));
      }
    }
    return Unknown.TEXT;
  }
}
