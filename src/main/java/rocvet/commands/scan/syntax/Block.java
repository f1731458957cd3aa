package rocvet.commands.scan.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function, or one arm of an if or a try. Only {@link BlockFinder} changes it. */
public final class Block {
  public enum Kind {
    IF,
    ELSE,
    TRY,
    EXCEPT,
    FUNCTION,
    CLASS,
    OTHER
  }

  public final Kind kind;

  /** The condition, the exceptions caught, or the name. */
  public final String head;

  public final int start;
  public final int bodyStart;
  public final @Nullable Block parent;

  /** The arms of the same statement, this one included. */
  public final List<Block> arms;

  public int end = Integer.MAX_VALUE;

  Block(Kind kind, String head, Span header, @Nullable Block parent, List<Block> arms) {
    this.kind = kind;
    this.head = head.strip();
    this.start = header.start();
    this.bodyStart = header.end();
    this.parent = parent;
    this.arms = arms;
  }

  public boolean isBranch() {
    return kind == Kind.IF || kind == Kind.ELSE;
  }

  public Span body() {
    return new Span(Math.min(bodyStart, end), end);
  }

  /** From the first arm to the last. */
  public Span whole() {
    return new Span(arms.getFirst().start, arms.getLast().end);
  }
}
