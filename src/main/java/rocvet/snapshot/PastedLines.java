package rocvet.snapshot;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.text.BadInputException;

/** The lines of a snapshot that was quoted, labelled or wrapped, put together again. */
final class PastedLines {
  private static final int LONGEST_LABEL = 200;

  /** Fewer lines than this may be as wide as each other by chance. */
  private static final int ENOUGH_BREAKS = 8;

  /** What changes from one line's label to the next: a time, or the line's number. */
  private static final Pattern COUNTER =
      Pattern.compile(" *(?:[0-9]+(?:[-/T:.,][0-9]+)*[:.][0-9]+|[0-9]+(?=\\t))");

  private final String text;
  private final int start;
  private final int column;
  private final Pattern label;

  /** Whatever stands before the start on its line may stand before each later line too. */
  PastedLines(String text, int start) {
    this.text = text;
    this.start = start;
    column = start - text.lastIndexOf('\n', start) - 1;
    String before = column > LONGEST_LABEL ? "" : text.substring(start - column, start);
    label =
        Pattern.compile(
            Stream.of(COUNTER.split(before, -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(" *+[0-9][-0-9/T:.,]{0,40}")));
  }

  String afterFirst() {
    return lines()
        .skip(1)
        .map(String::strip)
        .takeWhile(line -> !line.startsWith("`") && !line.startsWith("<"))
        .collect(Collectors.joining());
  }

  /** The JSON object, or as much as there is of it. */
  String object() {
    StringBuilder json = new StringBuilder();
    Nesting nesting = new Nesting();
    List<String> broken = new ArrayList<>();
    List<Integer> widths = new ArrayList<>();
    boolean spaceKept = false;
    boolean continues = false;
    for (Iterator<String> lines = lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (line.stripLeading().startsWith("```") || (line.startsWith("<") && !continues)) {
        break;
      }
      int end = nesting.read(line);
      spaceKept |= continues && line.startsWith(" ");
      json.append(line, 0, end);
      if (nesting.depth == 0) {
        return mended(json.toString(), broken, widths, spaceKept);
      }
      continues = nesting.inString;
      if (continues && !line.isEmpty()) {
        broken.add(line);
        // The first line's label may have been wrapped with it.
        widths.add(json.length() == line.length() && column > 0 ? -1 : line.length());
        spaceKept |= line.endsWith(" ");
      }
    }
    return checked(json.toString());
  }

  private Stream<String> lines() {
    Stream<String> all = text.substring(start).lines();
    int[] number = {0};
    return all.map(
        line -> {
          Matcher match = label.matcher(line);
          return number[0]++ > 0 && match.lookingAt() ? line.substring(match.end()) : line;
        });
  }

  /**
   * A break between words takes the place of a space, and one inside a word does not. Only where
   * rocvet wrote no space, or all lines are cut at one width, is it known which was which.
   */
  private static String mended(
      String json, List<String> broken, List<Integer> widths, boolean spaceKept) {
    boolean spaceless = json.contains(JsonTree.SPACE);
    if (broken.stream().filter(line -> line.endsWith("=")).count() * 2 > broken.size() + 1
        || broken.stream().filter(line -> line.endsWith("!")).count() * 2 > broken.size() + 1) {
      throw new BadInputException(
          "a mail program has wrapped the snapshot and marked its line ends (quoted-printable);"
              + " save the message as plain text, or ask for the file as an attachment");
    }
    if (spaceless) {
      return checked(json.replace(" ", "").replace("\t", ""));
    }
    boolean oneWidth = widths.stream().filter(width -> width >= 0).distinct().count() == 1;
    if (!broken.isEmpty() && !(oneWidth && (spaceKept || broken.size() >= ENOUGH_BREAKS))) {
      throw new BadInputException(
          checked(json).contains(SnapshotCodec.MARK)
              ? "the snapshot's lines were wrapped or mixed with others, as in a mail, which loses"
                  + " spaces in its values; ask for the file itself, as an attachment"
              : MissingSnapshotReason.FOREIGN);
    }
    return checked(json);
  }

  private static String checked(String json) {
    if (json.contains("”:") || json.contains(":“") || json.contains(": “")) {
      throw new BadInputException(MissingSnapshotReason.CURLY_QUOTES);
    }
    return json;
  }

  /** Follows JSON's braces and strings, and nothing else of it. */
  private static final class Nesting {
    int depth;
    boolean inString;
    private boolean escaped;

    /** Returns where the outermost object ends, or else the line's length. */
    int read(String line) {
      for (int at = 0; at < line.length(); at++) {
        char c = line.charAt(at);
        if (inString) {
          inString = escaped || c != '"';
          escaped = !escaped && c == '\\';
        } else {
          inString = c == '"';
          depth += c == '{' ? 1 : c == '}' ? -1 : 0;
          if (depth == 0) {
            return at + 1;
          }
        }
      }
      return line.length();
    }
  }
}
