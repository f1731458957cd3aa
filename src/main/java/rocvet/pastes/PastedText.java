package rocvet.pastes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.logs.PlainText;

/**
 * The lines of a text that can tell of its machine.
 *
 * @param markdown whether it is laid out as a comment is, and so is no program's own output
 * @param second where a second set-up starts, as in a thread; nothing is read from there on
 */
record PastedText(List<Line> lines, boolean markdown, @Nullable Line second) {
  /** Of a longer text, half as many characters are read at each end. */
  private static final int MOST = 1 << 19;

  private static final int LONGEST_LINE = 4000;
  private static final Pattern MARKDOWN = Pattern.compile("```|~~~\\w*$|<details|#{2,4} [^#]+$");
  private static final Pattern MARKUP =
      Pattern.compile("\\*\\*|`|</?(?:details|summary|pre|code|b|p|strong|li|td|tr)>|&nbsp;");

  /** What stands for a line's end in a web page, in an API's answer, and in a tool's JSON. */
  private static final Pattern INNER_END =
      Pattern.compile(
          "\\r|<br ?/?>|(?:\\\\r)?\\\\n(?![a-z_]+\\\\)|(?<=[}\"]), ?(?=\\{?\"(?!version))");

  private static final Pattern TORCH =
      Pattern.compile("PyTorch version ?: ?(\\d\\S*)(?:$| Is debug)");

  static PastedText of(String text) {
    List<Line> lines = new ArrayList<>();
    boolean markdown = false;
    boolean inAdvice = false;
    boolean inDiff = false;
    long number = 0;
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      number++;
      if (start > MOST / 2 && end < text.length() - MOST / 2) {
        continue;
      }
      for (String part : parts(text.substring(start, Math.min(end, start + MOST / 2)))) {
        String shown = unquoted(PlainText.visible(part));
        String left = shown.stripLeading();
        markdown |= MARKDOWN.matcher(left).lookingAt();
        // What rocvet advised, and what a patch would write, is not how the machine is.
        inAdvice = left.startsWith("Fix: ") || (inAdvice && shown.startsWith(" "));
        inDiff =
            left.startsWith("```diff")
                || left.startsWith("@@ -")
                || (inDiff && (shown.isEmpty() || "+- ".indexOf(shown.charAt(0)) >= 0));
        String bare = inAdvice || inDiff ? "" : bare(left);
        if (!bare.isEmpty()) {
          lines.add(new Line(number, bare));
        }
      }
    }
    int second = secondSetUp(lines);
    return new PastedText(
        lines.subList(0, second), markdown, second < lines.size() ? lines.get(second) : null);
  }

  Stream<Line> mentioning(String... words) {
    return lines.stream().filter(line -> line.mentions(words));
  }

  /** The pattern's group in the first line that has it. Each such line has the word. */
  Optional<String> value(String word, Pattern pattern) {
    return mentioning(word).flatMap(line -> line.value(pattern).stream()).findFirst();
  }

  boolean has(Pattern pattern, String... words) {
    return mentioning(words).anyMatch(line -> line.has(pattern));
  }

  private static List<String> parts(String line) {
    boolean several =
        line.indexOf('\r') >= 0
            || line.contains("<br")
            || line.contains("\\n")
            || line.contains("{\"");
    return Stream.of(several ? INNER_END.split(line) : new String[] {line})
        .map(part -> part.substring(0, Math.min(part.length(), LONGEST_LINE)))
        .toList();
  }

  private static String unquoted(String line) {
    int start = 0;
    while (line.startsWith(">", start) && !line.startsWith(">>> ", start)) {
      start += line.startsWith("> ", start) ? 2 : 1;
    }
    return line.substring(start);
  }

  private static String bare(String line) {
    // The log reader would take a table's first cell for a service's name.
    String cells = line.startsWith("|") ? line.replace('|', ' ') : line;
    boolean marked = cells.chars().anyMatch(c -> c == '*' || c == '`' || c == '<' || c == '&');
    return PlainText.bare(marked ? MARKUP.matcher(cells).replaceAll(" ").strip() : cells);
  }

  /** One collect_env's GPU must not be judged with another's torch. */
  private static int secondSetUp(List<Line> lines) {
    String first = null;
    for (int i = 0; i + 1 < lines.size(); i++) {
      Line line = lines.get(i);
      if (line.mentions("pytorch version")
          && (line.mentions("is debug") || lines.get(i + 1).mentions("is debug"))) {
        String version = line.value(TORCH).orElse(null);
        if (first != null && version != null && !version.equals(first)) {
          return i;
        }
        first = first == null ? version : first;
      }
    }
    return lines.size();
  }
}
