package rocvet.logs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits a chunk into lines, and works out which are wrapped and which only echo source code. */
final class LogLines {
  /** Longer lines are read in pieces, which bounds what any pattern is run on. */
  private static final int PIECE = 1000;

  private static final int NARROWEST = 30;
  private static final int USUAL_WIDEST = 140;
  private static final int ALIKE = 10;
  private static final int NEIGHBOURS = 3;
  private static final int NOTEBOOK_FRAME = 15;
  private static final int LONGEST_STATEMENT = 8;

  private static final Pattern NEW_MESSAGE =
      Pattern.compile(
          "File \"|Traceback \\(|[\\w.]*[a-zS](?:Error|Exception): |(?:ERROR|WARNING|INFO|DEBUG)[:"
              + " ].|CMake (?:Error|Warning)|MIOpen\\(HIP\\)|roc(?:BLAS|blaslt) error|-- |\\$"
              + " |Memory access fault|HW Exception|\"?hipErrorNoBinary|terminate called|Windows"
              + " fatal exception|Fatal Python error|Segmentation fault|ggml_\\w+: |LLVM ERROR");
  private static final Pattern PROGRAM_NAME = Pattern.compile("[\\w.-]+: [A-Z]|\\[[\\w .:-]+]");
  private static final Pattern REPR = Pattern.compile("[\\w.]*[a-zS](?:Error|Exception)\\([\"']");
  private static final Pattern BEFORE_REPR = Pattern.compile("\\bwith(?: \\w*)?$");
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?:[+-] ?)?raise [\\w.]+\\(|assert"
              + " .*[,(=]|(?:warnings\\.|logg\\w+\\.)?(?:warn|warning|error|print)\\((?!ERREVENT)|(?:if|elif|except|with)"
              + " .*:$|[\\w.]+ = [\\w.]*[(\"']|return [\\w.]+\\(|f\"|echo"
              + " [\"']|TORCH_(?:CHECK|WARN)|\\d+ \\| (?!AMDSMI_STATUS)|(?:>>>|\\.\\.\\.)"
              + " (?!referenced)");
  private static final Pattern ARROW = Pattern.compile(" *[\"']?(?:-+>|❱) *\\d+ |Cell In ?\\[");
  private static final Pattern NUMBERED =
      Pattern.compile("[\"']? *(?:-*> *|❱ *)?\\d+(?: (?!errors? generated)|$)");

  private static final String FENCE = "```";
  private static final String QUESTION = "torch.cuda.is_available()";

  /** A line as it stood on the screen: how wide it was, and what follows its prefixes. */
  private record Row(
      long number,
      int width,
      String body,
      String text,
      boolean piece,
      boolean prose,
      @Nullable String time) {}

  private LogLines() {}

  static List<LogLine> of(String chunk, long firstNumber) {
    List<Row> rows = rows(chunk, firstNumber);
    boolean[] inNotebook = notebookFrames(rows);
    List<LogLine> lines = new ArrayList<>(rows.size());
    boolean inCmake = false;
    int open = 0;
    int statementEnd = 0;
    int statementIndent = 0;
    QuotedText quoted = new QuotedText();
    boolean isQuoted = false;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      boolean answers = answersNo(rows, i);
      boolean fresh = answers || (!row.piece() && startsMessage(rows, i));
      if (!row.piece()) {
        boolean title = row.number() == 1 && isTitle(rows);
        isQuoted = quoted.covers(row.number(), row.body(), row.text(), title || row.prose());
      }
      boolean wrapped = i > 0 && !fresh && wraps(rows, i);
      boolean certain = row.piece() || (wrapped && isCutAtWidth(rows, i - 1));
      // CMake puts a message in indented paragraphs, under a heading that says how grave it is.
      inCmake = inCmake && !fresh && (wrapped || row.body().startsWith(" "));
      // Python often shows only a statement's first line, whose bracket then never closes.
      boolean echo =
          open > 0
              && i <= statementEnd
              && !fresh
              && (wrapped || certain || indent(row) >= statementIndent);
      boolean numbered = inNotebook[i] && NUMBERED.matcher(row.body()).lookingAt();
      if (!echo && row.width() < PIECE && (numbered || STATEMENT.matcher(row.text()).lookingAt())) {
        echo = true;
        open = 0;
        statementEnd =
            row.text().equals("warnings.warn(") && warns(rows, i) ? i : i + LONGEST_STATEMENT;
        statementIndent = indent(row);
      }
      open = echo ? open + brackets(row.text()) : 0;
      String text = answers ? QUESTION + ": False" : QuotedText.withoutComment(row.text());
      boolean continues = certain || wrapped || inCmake;
      lines.add(
          new LogLine(
              row.number(), text, continues, certain, echo || isQuoted, row.prose(), row.time()));
      inCmake |= row.text().startsWith("CMake Error") || row.text().startsWith("CMake Warning");
    }
    return lines;
  }

  private static int indent(Row row) {
    return row.body().length() - row.body().stripLeading().length();
  }

  /** Whether a warning was printed just above, so that this row is the source line that ends it. */
  private static boolean warns(List<Row> rows, int index) {
    return rows.subList(Math.max(0, index - LONGEST_STATEMENT), index).stream()
        .anyMatch(row -> row.text().contains("Warning:"));
  }

  /** An issue's title stands apart, or starts with a tracker's tag such as [Bug]. */
  private static boolean isTitle(List<Row> rows) {
    return rows.getFirst().text().startsWith("# [")
        || (rows.size() > 1 && rows.get(1).number() > 2);
  }

  /** A warning may quote the exception that it failed "with", and be wrapped just there. */
  private static boolean startsMessage(List<Row> rows, int index) {
    String text = rows.get(index).text();
    return NEW_MESSAGE.matcher(text).lookingAt()
        || (REPR.matcher(text).lookingAt()
            && (index == 0 || !BEFORE_REPR.matcher(rows.get(index - 1).text()).find()));
  }

  /** Whether the row is Python's answer to the question above it. A warning may come between. */
  private static boolean answersNo(List<Row> rows, int index) {
    return rows.get(index).text().equals("False")
        && rows.subList(Math.max(0, index - 2), index).stream()
            .anyMatch(row -> row.text().replaceFirst("\\W+$", "()").endsWith(QUESTION));
  }

  /** A carriage return starts a row but no new line: what a progress bar overwrote still counts. */
  private static List<Row> rows(String chunk, long firstNumber) {
    List<Row> rows = new ArrayList<>();
    long number = firstNumber;
    int start = 0;
    boolean prose = chunk.contains(FENCE);
    for (int end = 0; end <= chunk.length(); end++) {
      char c = end < chunk.length() ? chunk.charAt(end) : '\n';
      if (c == '\n' || c == '\r') {
        String visible = LineText.visible(chunk.substring(start, end));
        int fence = visible.indexOf(FENCE);
        add(rows, number, visible, prose && fence < 0);
        prose ^= fence >= 0 && visible.lastIndexOf(FENCE) < fence + FENCE.length();
        number += c == '\n' ? 1 : 0;
        start = end + 1;
      }
    }
    return rows;
  }

  private static void add(List<Row> rows, long number, String visible, boolean prose) {
    for (int from = 0; from < visible.length(); from += PIECE) {
      String part = visible.substring(from, Math.min(visible.length(), from + PIECE));
      String body = from == 0 ? LineText.withoutPrefixes(part) : part;
      String text = LineText.bare(body);
      if (!text.isEmpty()) {
        rows.add(new Row(number, part.length(), body, text, from > 0, prose, KernelTime.of(part)));
      }
    }
  }

  /** Whether the row's first word would not have fitted on the row above, going by those nearby. */
  private static boolean wraps(List<Row> rows, int index) {
    Row above = rows.get(index - 1);
    Row row = rows.get(index);
    // Rows that start alike come from one logger, and are two messages.
    if (row.number() != above.number() + 1 || row.text().regionMatches(0, above.text(), 0, ALIKE)) {
      return false;
    }
    // Some line is always the longest, and few terminals are so wide.
    if (above.width() > USUAL_WIDEST
        && PROGRAM_NAME.matcher(row.text()).lookingAt()
        && !isCutAtWidth(rows, index - 1)) {
      return false;
    }
    int widest = NARROWEST;
    int last = Math.min(rows.size() - 1, index + NEIGHBOURS - 1);
    for (int i = Math.max(0, index - NEIGHBOURS); i <= last; i++) {
      // A single word may overhang where lines are wrapped between words.
      widest = Math.max(widest, rows.get(i).text().indexOf(' ') < 0 ? 0 : rows.get(i).width());
    }
    int space = row.text().indexOf(' ');
    return above.width() + 2 + (space < 0 ? row.text().length() : space) > widest;
  }

  /** Whether a row next to this one is as wide, but for a space that was trimmed. */
  private static boolean isCutAtWidth(List<Row> rows, int index) {
    int width = rows.get(index).width();
    return Math.abs(rows.get(index + 1).width() - width) <= 1
        || (index > 0 && Math.abs(rows.get(index - 1).width() - width) <= 1)
        || (index > 1 && Math.abs(rows.get(index - 2).width() - width) <= 1);
  }

  /** IPython and rich number the source lines around an arrow. */
  private static boolean[] notebookFrames(List<Row> rows) {
    boolean[] near = new boolean[rows.size()];
    for (int i = 0; i < rows.size(); i++) {
      if (ARROW.matcher(rows.get(i).body()).lookingAt()) {
        int end = Math.min(rows.size(), i + NOTEBOOK_FRAME);
        Arrays.fill(near, Math.max(0, i - NOTEBOOK_FRAME), end, true);
      }
    }
    return near;
  }

  private static int brackets(String text) {
    int open = 0;
    for (int i = 0; i < text.length(); i++) {
      open += text.charAt(i) == '(' ? 1 : text.charAt(i) == ')' ? -1 : 0;
    }
    return open;
  }
}
