package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;

/**
 * The files that a project hands to hipify.
 *
 * @param offset where the list is written
 */
record HipifyList(SourceFile file, int offset, List<String> includes, List<String> ignores) {
  private static final Pattern CALL = Pattern.compile("(?<!def )\\bhipify\\s*\\(");
  private static final Pattern KEYWORD =
      Pattern.compile("[\"']?(includes|extra_files|ignores|hipify_extra_files_only)[\"']?\\s*[=:]");
  private static final Pattern NAMED_LIST =
      Pattern.compile(
          "(?i)(?:\\bset\\s*\\(\\s*|(?m:^)\\s*)\\w*hipify\\w*_(?:includes?|sources|srcs"
              + "|files|list)\\b\\s*[:+?]?=?");
  private static final Pattern CONSTANT =
      Pattern.compile("^(HIPIFY_(?:INCLUDES?|SOURCES|SRCS|FILES|LIST)) *= *[\\[(]");
  private static final Pattern LOOP = Pattern.compile("\\bfor +(\\w+) +in +([^;\\n]+)");
  private static final Pattern COMMAND =
      Pattern.compile("\\bhipify-(?:perl|clang)\\b|--includes\\b");
  private static final Pattern CMAKE_FOLDER =
      Pattern.compile("\\bCUDA_SOURCE_DIR\\s+(\\S+?)[\\s)]");

  static List<HipifyList> in(SourceFile file) {
    List<HipifyList> lists = new ArrayList<>();
    if (file.language == Language.HIPIFY_JSON && file.bare.contains("{")) {
      fromArguments(file, Brackets.inside(file.bare, file.bare.indexOf('{')), lists);
    } else if (file.language == Language.PYTHON) {
      for (MatchResult call : file.inBare(CALL)) {
        fromArguments(file, Brackets.inside(file.bare, call.end() - 1), lists);
      }
      // A list that is not passed on here is for another script, or for hipify-perl.
      for (MatchResult named :
          lists.isEmpty() ? file.inBareLines(CONSTANT, "HIPIFY_") : List.<MatchResult>of()) {
        Span name = new Span(named.start(1), named.end(1));
        lists.add(new HipifyList(file, name.start(), PathPatterns.of(file, name), List.of()));
      }
    } else {
      for (MatchResult folder : file.inCode(CMAKE_FOLDER)) {
        String rest = file.after(folder.start());
        List<String> ignores =
            rest.contains("IGNORES") ? words(rest.substring(rest.indexOf("IGNORES"))) : List.of();
        lists.add(
            new HipifyList(
                file, folder.start(), List.of(pattern(folder.group(1) + "/*")), ignores));
      }
      List<MatchResult> named = file.inCode(NAMED_LIST);
      for (MatchResult start : named.isEmpty() ? file.inCode(COMMAND) : named) {
        int offset = start.start() + start.group().stripTrailing().length() - 1;
        List<String> words = words(withLoopItems(file, offset));
        if (!DisplayOnlyText.holds(file, offset)) {
          lists.add(
              new HipifyList(file, offset, words.isEmpty() ? List.of("*") : words, List.of()));
        }
      }
    }
    return lists;
  }

  /** The rest of a command, or the items of the shell loop whose variable it is given. */
  private static String withLoopItems(SourceFile file, int offset) {
    String command = file.after(offset);
    for (MatchResult loop : file.inCodeLines(LOOP, "for ").reversed()) {
      if (loop.start() < offset && command.matches("(?s).*\\$\\{?" + loop.group(1) + "\\b.*")) {
        return loop.group(2).matches(".*(?:\\$\\(|`).*") ? command : loop.group(2);
      }
    }
    return command;
  }

  private static void fromArguments(SourceFile file, Span arguments, List<HipifyList> lists) {
    Map<String, Span> values = new HashMap<>();
    for (Span argument : Brackets.items(file.bare, arguments)) {
      Matcher keyword = KEYWORD.matcher(file.code).region(argument.start(), argument.end());
      if (keyword.lookingAt()) {
        values.put(keyword.group(1), new Span(keyword.end(), argument.end()));
      }
    }
    Span included = values.get("includes");
    Span extra = values.get("extra_files");
    Span ignored = values.get("ignores");
    Span only = values.get("hipify_extra_files_only");
    List<String> includes =
        new ArrayList<>(included == null ? List.of("*") : PathPatterns.of(file, included));
    if (only != null && only.of(file.code).strip().equalsIgnoreCase("true")) {
      // Headers are still translated, when a listed source includes them.
      includes = new ArrayList<>(List.of("*.cuh", "*.h", "*.hpp"));
      included = extra;
    }
    if (extra != null) {
      includes.addAll(PathPatterns.of(file, extra));
    }
    int offset = included == null ? arguments.start() - 1 : included.start() - 1;
    lists.add(
        new HipifyList(
            file, offset, includes, ignored == null ? List.of() : PathPatterns.of(file, ignored)));
  }

  private static List<String> words(String text) {
    return Stream.of(text.split("[\\s,\\[\\]]+", -1))
        .map(HipifyList::pattern)
        .filter(word -> word.matches(".*(?:\\*|\\.(?:cuh?|cpp|cc|h|hpp))"))
        .toList();
  }

  private static String pattern(String word) {
    return word.replaceAll("\\$(?:\\{[^}]*\\}|\\([^)]*\\)|\\w+|[<^@])", "*")
        .replaceAll("[\"'();]", "")
        .replaceFirst("^(?:\\*?\\.{0,2}/)+", "");
  }
}
