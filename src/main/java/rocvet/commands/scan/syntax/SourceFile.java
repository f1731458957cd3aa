package rocvet.commands.scan.syntax;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Secrets;

/** A lexed file. Places in it are offsets, which are the same in all three forms of its text. */
public final class SourceFile {
  /** With these two limits, a generated file cannot make the work quadratic. */
  private static final int MOST_MATCHES = 500;

  private static final int LONGEST_CONTEXT = 4000;

  private static final Pattern ASSIGNS = Pattern.compile(" *=(?!=)");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");
  private static final Pattern IGNORE = Pattern.compile("rocvet: *ignore\\[([^\\]\\n]*)\\]");

  public final Origin origin;

  /** Relative to the project's folder. */
  public final String path;

  public final Language language;

  /** The text without comments and docstrings. */
  public final String code;

  /** The same without the contents of strings. */
  public final String bare;

  private final String text;
  private final List<Position> cellLines;
  private final List<Span> strings;
  private final List<Span> statements;
  private @Nullable List<Block> blocks;
  private final Map<Class<?>, Object> analyses = new HashMap<>();

  /** The positions are those of the lines of a text that comes from a notebook. */
  public SourceFile(Origin origin, Language language, String text, List<Position> cellLines) {
    Lexer lexer = Lexer.of(language, text);
    this.origin = origin;
    this.path = origin.path();
    this.cellLines = cellLines;
    this.language = language;
    this.text = text;
    code = lexer.code();
    bare = lexer.bare();
    strings = lexer.strings;
    statements = lexer.statements;
  }

  /** With its last slash; empty at the top. */
  public String folder() {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Matches outside comments. */
  public List<MatchResult> inCode(Pattern pattern) {
    return pattern.matcher(code).results().limit(MOST_MATCHES).toList();
  }

  /** Matches outside comments and strings. */
  public List<MatchResult> inBare(Pattern pattern) {
    return pattern.matcher(bare).results().limit(MOST_MATCHES).toList();
  }

  /** The same in the lines that hold one of those words, which spares a slow pattern the rest. */
  public List<MatchResult> inBareLines(Pattern pattern, String... words) {
    return inLines(bare, pattern, 1, words);
  }

  public List<MatchResult> inCodeLines(Pattern pattern, String... words) {
    return inLines(code, pattern, 1, words);
  }

  /** Not only the first match of each such line. */
  public List<MatchResult> allInCodeLines(Pattern pattern, String... words) {
    return inLines(code, pattern, MOST_MATCHES, words);
  }

  private List<MatchResult> inLines(String form, Pattern pattern, int perLine, String... words) {
    Map<Integer, MatchResult> found = new TreeMap<>();
    Matcher matcher = pattern.matcher(form);
    for (String word : words) {
      int i = form.indexOf(word);
      while (i >= 0 && found.size() < MOST_MATCHES) {
        Span line = lineAt(i);
        matcher.region(line.start(), line.end());
        for (int n = 0; n < perLine && found.size() < MOST_MATCHES && matcher.find(); n++) {
          found.put(matcher.start(), matcher.toMatchResult());
        }
        i = form.indexOf(word, line.end());
      }
    }
    return List.copyOf(found.values());
  }

  /** Matches that start with that word, outside comments and strings. They may span lines. */
  public List<MatchResult> startingWith(String word, Pattern pattern) {
    List<MatchResult> found = new ArrayList<>();
    Matcher matcher = pattern.matcher(bare).useTransparentBounds(true);
    int i = bare.indexOf(word);
    while (i >= 0 && found.size() < MOST_MATCHES) {
      if (matcher.region(i, bare.length()).lookingAt()) {
        found.add(matcher.toMatchResult());
      }
      i = bare.indexOf(word, i + 1);
    }
    return found;
  }

  /** Where a word starts, outside comments. It is far quicker than a pattern. */
  public List<Integer> places(String word) {
    List<Integer> places = new ArrayList<>();
    int i = code.indexOf(word);
    while (i >= 0 && places.size() < MOST_MATCHES) {
      places.add(i);
      i = code.indexOf(word, i + 1);
    }
    return places;
  }

  /** The places where it is not part of a longer name. */
  public List<Integer> wholeWords(String word) {
    return places(word).stream()
        .filter(i -> !isWordAt(i - 1) && !isWordAt(i + word.length()))
        .toList();
  }

  /** Where a name stands whole, outside strings or in the braces of an f-string. */
  public List<Integer> uses(String name, Span range) {
    return wholeWords(name).stream()
        .filter(range::contains)
        .filter(i -> stringAt(i) == null || "{$".indexOf(code.charAt(i - 1)) >= 0)
        .toList();
  }

  /** The uses that give the name a value. */
  public List<Integer> assignments(String name, Span range) {
    Matcher assigns = ASSIGNS.matcher(bare);
    return uses(name, range).stream()
        .filter(i -> assigns.region(i + name.length(), bare.length()).lookingAt())
        .toList();
  }

  /** The CUDA code in a Python file's strings, at the same offsets. */
  public SourceFile kernels() {
    char[] kept = new char[text.length()];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = text.charAt(i) == '\n' ? '\n' : ' ';
    }
    for (Span string : strings) {
      String source = string.of(text);
      if (source.contains("__global__") || source.contains("__device__")) {
        source.getChars(0, source.length(), kept, string.start());
      }
    }
    return new SourceFile(origin, Language.C, new String(kept), cellLines);
  }

  public boolean isWordAt(int offset) {
    return offset >= 0
        && offset < code.length()
        && (Character.isLetterOrDigit(code.charAt(offset)) || code.charAt(offset) == '_');
  }

  /** The contents of the string that holds the offset. */
  public @Nullable Span stringAt(int offset) {
    int i = last(strings, Span::start, offset);
    return i >= 0 && strings.get(i).contains(offset) ? strings.get(i) : null;
  }

  public List<Span> stringsIn(Span range) {
    return strings.subList(
        last(strings, Span::start, range.start() - 1) + 1,
        last(strings, Span::start, range.end() - 1) + 1);
  }

  public Span statement(int offset) {
    int i = last(statements, Span::start, offset);
    Span whole =
        i >= 0 && statements.get(i).contains(offset) ? statements.get(i) : new Span(offset, offset);
    return new Span(
        Math.max(whole.start(), offset - LONGEST_CONTEXT),
        Math.min(whole.end(), offset + LONGEST_CONTEXT));
  }

  /** The code of the statement up to the offset. */
  public String before(int offset) {
    return code.substring(statement(offset).start(), offset);
  }

  /** The code of the statement from the offset on. */
  public String after(int offset) {
    return code.substring(offset, statement(offset).end());
  }

  /** The calls that the offset is an argument of, innermost first. */
  public List<String> calls(int offset) {
    return Brackets.calls(bare, statement(offset).start(), offset);
  }

  public List<Block> blocks() {
    if (blocks == null) {
      blocks = BlockFinder.of(language, code, bare, statements);
    }
    return blocks;
  }

  /** The blocks around the offset, innermost first. A block's header is part of it. */
  public List<Block> around(int offset) {
    int i = last(blocks(), block -> block.start, offset);
    List<Block> found = new ArrayList<>();
    for (Block block = i < 0 ? null : blocks().get(i); block != null; block = block.parent) {
      if (offset < block.end) {
        found.add(block);
      }
    }
    return found;
  }

  public @Nullable Block function(int offset) {
    return around(offset).stream()
        .filter(b -> b.kind == Block.Kind.FUNCTION)
        .findFirst()
        .orElse(null);
  }

  /** The function around the offset, or else the whole file. */
  public Span scope(int offset) {
    Block function = function(offset);
    return function == null ? all() : function.whole();
  }

  /** What follows the statement there in its scope. */
  public Span rest(int offset) {
    return new Span(statement(offset).end(), scope(offset).end());
  }

  /** Where the file uses the function around the offset; nowhere if there is none. */
  public List<Integer> callers(int offset) {
    Block function = function(offset);
    return function == null
        ? List.of()
        : uses(function.head, all()).stream().filter(i -> !function.whole().contains(i)).toList();
  }

  public Span all() {
    return new Span(0, code.length());
  }

  public boolean isInNotebook() {
    return !cellLines.isEmpty();
  }

  public Position position(int offset) {
    int line = 1;
    for (int i = text.indexOf('\n'); i >= 0 && i < offset; i = text.indexOf('\n', i + 1)) {
      line++;
    }
    return isInNotebook()
        ? cellLines.get(Math.min(line, cellLines.size()) - 1)
        : new Position(0, line, line);
  }

  /** The line around the offset, short and safe to print. */
  public String excerpt(int offset) {
    Span line = lineAt(offset);
    int start = Math.max(line.start(), offset - 100);
    int end = Math.min(line.end(), start + 160);
    // A credential may reach beyond the excerpt.
    int from = Math.max(line.start(), start - 400);
    BitSet secret = new Secrets().find(text.substring(from, Math.min(line.end(), end + 400)));
    return printable(Secrets.cut(text.substring(start, end), secret.get(start - from, end - from)))
        .strip();
  }

  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  /** Whether a comment in the statement, or alone on the line above, silences that id. */
  public boolean ignores(String id, int offset) {
    if (!analysis(Silences.class, _ -> new Silences(text.contains("rocvet:"))).any()) {
      return false;
    }
    Span statement = statement(offset);
    Span own = lineAt(offset);
    int first = lineAt(statement.start()).start();
    int last = lineAt(statement.end()).end();
    // In a list of many lines, a comment on one item says nothing of the others.
    return names(id, own)
        || names(id, lineAt(first))
        || (names(id, lineAt(last)) && !isListItem(lineAt(last)))
        || isNamedAbove(id, own.start())
        || isNamedAbove(id, first);
  }

  private record Silences(boolean any) {}

  private boolean isListItem(Span line) {
    return line.of(bare).strip().endsWith(",");
  }

  private boolean isNamedAbove(String id, int lineStart) {
    Span above = lineAt(Math.max(0, lineStart - 1));
    return above.of(code).isBlank() && names(id, above);
  }

  private boolean names(String id, Span line) {
    return IGNORE
        .matcher(text)
        .region(line.start(), line.end())
        .results()
        .filter(match -> code.charAt(match.start()) == ' ')
        .anyMatch(match -> List.of(match.group(1).split("[,\\s]+", -1)).contains(id));
  }

  private Span lineAt(int offset) {
    int end = text.indexOf('\n', offset);
    return new Span(text.lastIndexOf('\n', offset - 1) + 1, end < 0 ? text.length() : end);
  }

  /** The index of the last item that starts at or before the offset; -1 if none does. */
  private static <T> int last(List<T> sorted, ToIntFunction<T> start, int offset) {
    int low = 0;
    int high = sorted.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (start.applyAsInt(sorted.get(middle)) <= offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  /** An analysis of this file, which is made once however many rules ask for it. */
  public <T> T analysis(Class<T> type, Function<SourceFile, T> analyse) {
    return type.cast(analyses.computeIfAbsent(type, _ -> analyse.apply(this)));
  }
}
