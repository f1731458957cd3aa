package rocvet.output;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.HexFormat;
import rocvet.text.Shell;

/**
 * Writes lines for a terminal. Every text passes through here, so none can carry a control code.
 */
public final class Screen {
  private static final int LABEL_WIDTH = 9;

  private final PrintWriter out;
  private final Style style;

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
    out.print(printable(text));
    return this;
  }

  public Screen painted(Mark mark, String text) {
    return coded(mark.colour(), text);
  }

  public Screen bold(String text) {
    return coded("1", text);
  }

  public Screen mark(Mark mark) {
    return painted(mark, mark.sign(style));
  }

  public void end() {
    out.print('\n');
  }

  public void line(String text) {
    text(text).end();
  }

  /** A line of the first screen: {@code GPU ✓ text}. */
  public void status(String label, Mark mark, String text) {
    bold(pad(label, LABEL_WIDTH)).mark(mark).line(" " + style.abbreviate(text));
  }

  /** Prose, wrapped where the terminal would otherwise cut a word. */
  public void paragraph(String indent, String text) {
    wrap(indent, indent, text);
  }

  /** Prose after a label, with its further lines indented as far. */
  public void item(String label, String text) {
    wrap(label, " ".repeat(label.length()), text);
  }

  private void wrap(String first, String indent, String text) {
    String start = first;
    String rest = text;
    int room = style.width() - indent.length();
    while (room > 20 && rest.length() > room && rest.lastIndexOf(' ', room) > 0) {
      int cut = rest.lastIndexOf(' ', room);
      line(start + rest.substring(0, cut));
      start = indent;
      rest = rest.substring(cut + 1);
    }
    line(start + rest);
  }

  private Screen coded(String code, String text) {
    out.print(
        style.colour() ? "\033[" + code + "m" + printable(text) + "\033[0m" : printable(text));
    return this;
  }
}
