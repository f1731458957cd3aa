package rocvet.survey.script;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.shell.Tokenizer;
import rocvet.shell.eval.Unknown;

/** Lmod's modulefiles: calls and local variables, whose values are strings that are joined. */
final class LuaModule extends ModuleFile {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*+(?:\\.\\w++)?");
  private static final Pattern NUMBER = Pattern.compile("[0-9]++");
  private static final Pattern LONG_STRING = Pattern.compile("\\[(=*+)\\[");
  private static final Pattern QUOTED =
      Pattern.compile("\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"|'([^'\\n]*+)'");

  /** EasyBuild's guard around a dependency, which is as good as none. */
  private static final Pattern UNLESS_LOADED =
      Pattern.compile("if not[ (]++isloaded\\([^()\\n]*+\\)[ )]*+then");

  private final String module;

  LuaModule(String text, String module, UnaryOperator<String> environment) {
    super(text, environment);
    this.module = module;
  }

  @Override
  void readAll() throws IOException {
    for (skip(); at < text.length(); skip()) {
      int line = line();
      if (take(";")) {
        continue;
      }
      if (!match(UNLESS_LOADED).isEmpty()) {
        guarded = true;
        continue;
      }
      String name = match(NAME);
      name = name.equals("local") ? match(NAME) : name;
      if (name.equals("end")) {
        guarded = false;
        continue;
      }
      if (take("=")) {
        locals.put(name, expression(0));
      } else if (take("(")) {
        command(name, arguments(0), line);
      } else if (name.equals("help") || name.equals("whatis")) {
        term(0);
      } else {
        throw tooHard();
      }
    }
  }

  private List<String> arguments(int depth) throws IOException {
    List<String> arguments = new ArrayList<>();
    while (!take(")")) {
      arguments.add(expression(depth + 1));
      take(",");
    }
    return arguments;
  }

  private String expression(int depth) throws IOException {
    String value = term(depth);
    while (take("..")) {
      value = bounded(value + term(depth));
    }
    return value;
  }

  private String term(int depth) throws IOException {
    String quoted = match(QUOTED);
    if (!quoted.isEmpty()) {
      return quoted.contains("\\") ? Unknown.TEXT : quoted.substring(1, quoted.length() - 1);
    }
    String number = match(NUMBER);
    if (!number.isEmpty()) {
      return number;
    }
    int start = at;
    if (skipLongString()) {
      return text.substring(start, at).replaceAll("^\\[=*+\\[\\n?|\\]=*+\\]$", "");
    }
    String name = match(NAME);
    if (name.isEmpty() || depth > Tokenizer.DEEPEST) {
      throw tooHard();
    }
    return take("(") ? call(name, arguments(depth)) : locals.getOrDefault(name, Unknown.TEXT);
  }

  private String call(String name, List<String> arguments) {
    int slash = module.lastIndexOf('/');
    return switch (name) {
      case "pathJoin" ->
          bounded(String.join("/", arguments)).replaceAll("/+", "/").replaceFirst("(?<=.)/$", "");
      case "os.getenv" ->
          arguments.size() == 1 ? environment.apply(arguments.getFirst()) : Unknown.TEXT;
      case "myModuleFullName" -> module;
      case "myModuleName" -> slash < 0 ? module : module.substring(0, slash);
      case "myModuleVersion" -> slash < 0 ? "" : module.substring(slash + 1);
      default -> Unknown.TEXT;
    };
  }

  private boolean take(String sign) {
    skip();
    boolean there = text.startsWith(sign, at);
    at += there ? sign.length() : 0;
    return there;
  }

  /** Empty if it does not start here. */
  private String match(Pattern pattern) {
    skip();
    Matcher match = pattern.matcher(text).region(at, text.length());
    if (!match.lookingAt()) {
      return "";
    }
    at = match.end();
    return match.group();
  }

  private void skip() {
    while (at < text.length()) {
      if (text.charAt(at) <= ' ') {
        at++;
      } else if (text.startsWith("--", at)) {
        at += 2;
        if (!skipLongString()) {
          skipPast("\n");
        }
      } else {
        return;
      }
    }
  }

  private boolean skipLongString() {
    Matcher start = LONG_STRING.matcher(text).region(at, text.length());
    boolean there = start.lookingAt();
    if (there) {
      skipPast("]" + start.group(1) + "]");
    }
    return there;
  }

  private void skipPast(String end) {
    int found = text.indexOf(end, at);
    at = found < 0 ? text.length() : found + end.length();
  }
}
