package rocvet.output;

import rocvet.findings.Severity;

/** The sign before a line, and its colour. */
public enum Mark {
  GOOD("✓", "+", "32"),
  BAD("✗", "x", "31"),
  DOUBTFUL("!", "!", "33"),
  UNKNOWN("?", "?", "33"),
  NEUTRAL("-", "-", "2");

  private final String unicode;
  private final String ascii;
  private final String colour;

  Mark(String unicode, String ascii, String colour) {
    this.unicode = unicode;
    this.ascii = ascii;
    this.colour = colour;
  }

  public static Mark of(Severity severity) {
    return switch (severity) {
      case ERROR -> BAD;
      case WARNING -> DOUBTFUL;
      case NOTE -> NEUTRAL;
    };
  }

  public String sign(Style style) {
    return style.unicode() ? unicode : ascii;
  }

  String colour() {
    return colour;
  }
}
