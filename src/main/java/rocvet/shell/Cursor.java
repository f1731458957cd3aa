package rocvet.shell;

import org.jspecify.annotations.Nullable;

/** A place in a text, which only moves on, and the first thing that was wrong before it. */
final class Cursor {
  final String text;
  int offset;
  private int counted;
  private int line;
  private Node.@Nullable Broken problem;

  Cursor(String text, int firstLine) {
    this.text = text;
    line = firstLine;
  }

  boolean atEnd() {
    return offset >= text.length();
  }

  /** The character that many places on, or NUL outside the text. */
  char peek(int ahead) {
    int at = offset + ahead;
    return at >= 0 && at < text.length() ? text.charAt(at) : 0;
  }

  boolean sees(String wanted) {
    return text.startsWith(wanted, offset);
  }

  boolean take(String wanted) {
    boolean there = sees(wanted);
    offset += there ? wanted.length() : 0;
    return there;
  }

  void skip(int count) {
    offset = Math.min(offset + count, text.length());
  }

  /** Where this line ends. */
  int lineEnd() {
    int end = text.indexOf('\n', offset);
    return end < 0 ? text.length() : end;
  }

  int line() {
    for (; counted < offset; counted++) {
      line += text.charAt(counted) == '\n' ? 1 : 0;
    }
    return line;
  }

  void complain(String why, int where) {
    if (problem == null) {
      problem = new Node.Broken(why, where);
    }
  }

  Node.@Nullable Broken problem() {
    return problem;
  }
}
