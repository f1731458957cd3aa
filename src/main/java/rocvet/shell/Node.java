package rocvet.shell;

import java.util.List;

/** A command of any shape. */
public sealed interface Node {
  /** Words, of which the first few may be assignments. */
  record Simple(List<Word> words, int line) implements Node {}

  /** One after another. */
  record Sequence(List<Node> commands) implements Node {}

  /** Commands that are joined by {@code &&} and {@code ||}. */
  record Chain(Node first, List<Link> links) implements Node {}

  /** A command that runs after a success, or after a failure. */
  record Link(boolean onSuccess, Node command, int line) {}

  /** {@code ! command}. */
  record Not(Node command) implements Node {}

  /** Commands that run side by side, each in a subshell: a pipeline, or one in the background. */
  record Parallel(List<Node> commands) implements Node {}

  /** {@code ( command )}. */
  record Subshell(Node command) implements Node {}

  /** A command that writes to files, which may take its standard output. */
  record Redirected(Node command, List<Word> files, boolean takesOutput) implements Node {}

  /** An {@code elif} is an if within the other branch. */
  record If(Node condition, Node then, Node otherwise, int line) implements Node {}

  /** {@code case}. */
  record Case(Word subject, List<Arm> arms, int line) implements Node {}

  /** A branch of a case, and the operator that ends it. */
  record Arm(List<Word> patterns, Node body, String end) {}

  /** {@code for} and {@code select}. */
  record For(String name, List<Word> items, Node body, int line) implements Node {}

  /** {@code while}, {@code until} with its condition turned round, and C's {@code for}. */
  record While(Node condition, Node body) implements Node {}

  /** A function's definition. */
  record Function(String name, Node body) implements Node {}

  /** {@code [[ ... ]]}, with its operators as words. */
  record Test(List<Word> words, int line) implements Node {}

  /** {@code (( ... ))}. */
  record Calculation(Word expression) implements Node {}

  /** Where reading stopped. As in bash, the commands before it still run. */
  record Broken(String why, int line) implements Node {}
}
