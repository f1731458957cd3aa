package rocvet.commands.scan.syntax;

/** A stretch of a file's text, without its end. */
public record Span(int start, int end) {
  public boolean contains(int offset) {
    return start <= offset && offset < end;
  }

  public String of(String text) {
    return text.substring(start, end);
  }
}
