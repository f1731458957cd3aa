package rocvet.output;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.HexFormat;
import java.util.List;
import rocvet.text.Shell;

/**
 * Writes lines for a terminal. Every text passes through here, so none can carry a control code.
 */
public final class Screen {
  private static final int LABEL_WIDTH = 9;
  private static final int NARROWEST_PROSE = 20;
  private static final String BOLD = "1";

  private final PrintWriter out;
  private final Style style;
  private int column;

  public Screen(PrintWriter out, Style style) {
    this.out = out;
    this.style = style;
  }

  /** For a command whose JSON takes the place of its text. */
  public static Screen silent() {
    return new Screen(new PrintWriter(Writer.nullWriter()), Style.PLAIN);
  }

  public Style style() {
    return style;
  }

  /** The text with each control character written out as an escape. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
      int code = text.codePointAt(at);
      if (!Shell.isUnprintable(code)) {
        safe.appendCodePoint(code);
      } else if (code < 0x100) {
        safe.append("\\x").append(HexFormat.of().toHexDigits((byte) code));
      } else {
        safe.append("\\u").append(Integer.toHexString(code));
      }
    }
    return safe.toString();
  }

  public static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  public Screen text(String text) {
    return coded("", text);
  }

  public Screen painted(Mark mark, String text) {
    return coded(mark.colour(), text);
  }

  public Screen bold(String text) {
    return coded(BOLD, text);
  }

  public Screen mark(Mark mark) {
    return painted(mark, mark.sign(style));
  }

  public void end() {
    out.print('\n');
    column = 0;
  }

  public void line(String text) {
    text(text).end();
  }

  /** A line of the first screen: {@code GPU ✓ text}. */
  public void status(String label, Mark mark, String text) {
    bold(pad(label, LABEL_WIDTH))
        .mark(mark)
        .text(" ")
        .flow(LABEL_WIDTH + 2, style.abbreviate(text))
        .end();
  }

  /** Prose, wrapped where the terminal would otherwise cut a word. */
  public void paragraph(String indent, String text) {
    text(indent).flow(indent.length(), text).end();
  }

  /** Prose after a label, with its further lines indented as far. */
  public void item(String label, String text) {
    text(label).flow(label.length(), text).end();
  }

  /** Prose that goes on from where the line stands, with its further lines indented. */
  public Screen flow(int indent, String text) {
    return wrapped("", indent, text);
  }

  public Screen boldFlow(int indent, String text) {
    return wrapped(BOLD, indent, text);
  }

  public Screen paintedFlow(Mark mark, int indent, String text) {
    return wrapped(mark.colour(), indent, text);
  }

  /** Lines to copy, which are never wrapped. */
  public void commands(List<String> commands) {
    commands.stream()
        .flatMap(command -> Shell.lines(command).stream())
        .forEach(line -> text("    ").bold(line).end());
  }

  /** What to type next, after the words that lead to it; below them if the line has no room. */
  public void next(String lead, String command) {
    flow(0, lead);
    if (hasRoom(1 + printable(command).length())) {
      text(" ").bold(command).end();
    } else {
      end();
      commands(List.of(command));
    }
  }

  /** Whether that many more characters fit on this line. */
  public boolean hasRoom(int length) {
    return style.width() == 0 || column + length <= style.width();
  }

  private Screen wrapped(String code, int indent, String text) {
    if (style.width() - indent < NARROWEST_PROSE) {
      return coded(code, text);
    }
    StringBuilder line = new StringBuilder();
    for (String word : Wrapping.pieces(printable(text))) {
      if (hasRoom(line.length() + word.length()) || column + line.length() <= indent) {
        line.append(word);
      } else {
        coded(code, line.toString()).end();
        text(" ".repeat(indent));
        line.setLength(0);
        line.append(word.stripLeading());
      }
    }
    return coded(code, line.toString());
  }

  private Screen coded(String code, String text) {
    String safe = printable(text);
    out.print(style.colour() && !code.isEmpty() ? "\033[" + code + "m" + safe + "\033[0m" : safe);
    column += safe.length();
    return this;
  }
}
