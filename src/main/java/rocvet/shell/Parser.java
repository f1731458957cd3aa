package rocvet.shell;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds commands from tokens, by bash's grammar. */
public final class Parser {
  private static final Set<String> CLOSERS =
      Set.of("then", "elif", "else", "fi", "do", "done", "esac", "}", ")", ";;", ";&", ";;&");
  private static final Node NOTHING = new Node.Sequence(List.of());
  private static final Word UNKNOWN_ITEMS = new Word(List.of(new Word.Opaque()), "", 0);

  private final Supplier<@Nullable Token> source;
  private @Nullable Token next;
  private int line = 1;
  private int depth;

  private static final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final int line;

    SyntaxException(String why, int line) {
      super(why, null, false, false);
      this.line = line;
    }
  }

  private Parser(Supplier<@Nullable Token> source) {
    this.source = source;
    next = source.get();
  }

  /** A whole script. It ends in {@link Node.Broken} if it cannot be read to its end. */
  public static Node.Sequence parse(String text, int firstLine) {
    Tokenizer tokens = new Tokenizer(text, Dialect.SCRIPT, Marks.NONE, firstLine);
    return new Parser(tokens::next).all(tokens::problem);
  }

  /** The inside of a command substitution. */
  public static Node.Sequence parse(List<Token> tokens) {
    Iterator<Token> rest = tokens.iterator();
    return new Parser(() -> rest.hasNext() ? rest.next() : null).all(() -> null);
  }

  private Node.Sequence all(Supplier<Node.@Nullable Broken> problem) {
    List<Node> commands = new ArrayList<>();
    Node.Broken broken = null;
    try {
      for (skipLines(); next != null && problem.get() == null; skipLines()) {
        Node command = statement();
        if (problem.get() == null) {
          commands.add(command);
        }
      }
    } catch (SyntaxException e) {
      broken = new Node.Broken(String.valueOf(e.getMessage()), e.line);
    }
    Node.Broken first = problem.get();
    broken = first == null ? broken : first;
    if (broken != null) {
      commands.add(broken);
    }
    return new Node.Sequence(commands);
  }

  private Node list() {
    List<Node> commands = new ArrayList<>();
    for (skipLines(); next != null && !seesCloser(); skipLines()) {
      commands.add(statement());
    }
    return new Node.Sequence(commands);
  }

  private Node statement() {
    Node first = pipeline();
    List<Node.Link> links = new ArrayList<>();
    while (sees("&&") || sees("||")) {
      boolean onSuccess = advance().is("&&");
      int at = line;
      skipLines();
      links.add(new Node.Link(onSuccess, pipeline(), at));
    }
    Node chain = links.isEmpty() ? first : new Node.Chain(first, links);
    if (take("&")) {
      return new Node.Parallel(List.of(chain));
    }
    if (!take(";") && next != null && !sees("\n") && !seesCloser()) {
      throw unexpected();
    }
    return chain;
  }

  private Node pipeline() {
    if (take("time")) {
      take("-p");
    }
    boolean negated = take("!");
    List<Node> commands = new ArrayList<>(List.of(command()));
    while (take("|") || take("|&")) {
      skipLines();
      commands.add(command());
    }
    Node whole = commands.size() == 1 ? commands.getFirst() : new Node.Parallel(commands);
    return negated ? new Node.Not(whole) : whole;
  }

  private Node command() {
    if (next == null || seesCloser()) {
      throw unexpected();
    }
    enter();
    int start = next.line();
    Node compound = compound(start);
    List<Word> words = new ArrayList<>();
    List<Word> files = new ArrayList<>();
    boolean takesOutput = false;
    boolean redirected = false;
    while (next instanceof Token.Redirection || (compound == null && next instanceof Word)) {
      if (next instanceof Token.Redirection redirection) {
        advance();
        Word file = word();
        redirected = true;
        takesOutput |= redirection.takesOutput();
        files.addAll(redirection.writes() ? List.of(file) : List.of());
      } else {
        words.add(word());
      }
    }
    if (compound == null && words.isEmpty() && !redirected) {
      throw unexpected();
    }
    Node command = compound == null ? new Node.Simple(words, start) : compound;
    if (words.size() == 1 && sees("(")) {
      command = function(words.getFirst());
    }
    depth--;
    return files.isEmpty() ? command : new Node.Redirected(command, files, takesOutput);
  }

  private void enter() {
    if (++depth > Tokenizer.DEEPEST) {
      throw new SyntaxException(Tokenizer.TOO_DEEP, line);
    }
  }

  private @Nullable Node compound(int start) {
    if (next instanceof Token.Calculation calculation) {
      advance();
      return new Node.Calculation(calculation.expression());
    }
    if (take("(")) {
      return new Node.Subshell(closedBy(")", "(", start));
    }
    if (take("{")) {
      return closedBy("}", "{", start);
    }
    if (take("if")) {
      return branches(start);
    }
    if (sees("while") || sees("until")) {
      boolean until = advance().is("until");
      Node condition = list();
      return new Node.While(until ? new Node.Not(condition) : condition, loopBody(start));
    }
    if (sees("for") || sees("select")) {
      return forLoop(advance().is("select"), start);
    }
    if (take("case")) {
      return cases(start);
    }
    if (take("function")) {
      return function(word());
    }
    return take("[[") ? test(start) : null;
  }

  private Node function(Word name) {
    if (take("(")) {
      expect(")", "(", name.line());
    }
    skipLines();
    return new Node.Function(name.written(), command());
  }

  private Node branches(int start) {
    int at = line;
    Node condition = closedBy("then", "if", start);
    Node then = list();
    Node otherwise;
    if (take("elif")) {
      enter();
      otherwise = branches(start);
      depth--;
    } else {
      otherwise = take("else") ? list() : NOTHING;
      expect("fi", "if", start);
    }
    return new Node.If(condition, then, otherwise, at);
  }

  private Node forLoop(boolean asks, int start) {
    if (next instanceof Token.Calculation header) {
      advance();
      return new Node.While(new Node.Calculation(header.expression()), loopBody(start));
    }
    String name = word().written();
    skipLines();
    List<Word> items = new ArrayList<>();
    boolean listed = take("in");
    while (listed && next instanceof Word) {
      items.add(word());
    }
    return new Node.For(
        name, listed && !asks ? items : List.of(UNKNOWN_ITEMS), loopBody(start), start);
  }

  private Node loopBody(int start) {
    take(";");
    skipLines();
    expect("do", "loop", start);
    return closedBy("done", "loop", start);
  }

  private Node cases(int start) {
    Word subject = word();
    skipLines();
    expect("in", "case", start);
    List<Node.Arm> arms = new ArrayList<>();
    for (skipLines(); next != null && !sees("esac"); skipLines()) {
      take("(");
      List<Word> patterns = new ArrayList<>(List.of(word()));
      while (take("|")) {
        patterns.add(word());
      }
      expect(")", "case", start);
      Node body = list();
      String end = take(";&") ? ";&" : take(";;&") ? ";;&" : ";;";
      take(";;");
      arms.add(new Node.Arm(patterns, body, end));
    }
    expect("esac", "case", start);
    return new Node.Case(subject, arms, start);
  }

  private Node test(int start) {
    List<Word> words = new ArrayList<>();
    while (next != null && !sees("]]")) {
      switch (advance()) {
        case Word word -> words.add(word);
        case Token.Operator(String text, int at) ->
            words.addAll(text.equals("\n") ? List.of() : List.of(Word.plain(text, at)));
        case Token.Redirection(String text, int at) -> words.add(Word.plain(text, at));
        case Token.Calculation _ -> words.add(UNKNOWN_ITEMS);
      }
    }
    expect("]]", "[[", start);
    return new Node.Test(words, start);
  }

  private Node closedBy(String closer, String opener, int start) {
    Node body = list();
    expect(closer, opener, start);
    return body;
  }

  private void expect(String wanted, String opener, int start) {
    if (!take(wanted)) {
      throw new SyntaxException("this `" + opener + "` has no `" + wanted + "`", start);
    }
  }

  private Word word() {
    if (next instanceof Word word) {
      advance();
      return word;
    }
    throw unexpected();
  }

  private SyntaxException unexpected() {
    return next == null
        ? new SyntaxException("it ends in the middle of a command", line)
        : new SyntaxException("this is not bash's syntax", next.line());
  }

  private boolean seesCloser() {
    return (next instanceof Word word && CLOSERS.contains(word.written()))
        || (next instanceof Token.Operator operator && CLOSERS.contains(operator.text()));
  }

  private boolean sees(String text) {
    return next != null && next.is(text);
  }

  private boolean take(String text) {
    boolean there = sees(text);
    if (there) {
      advance();
    }
    return there;
  }

  private void skipLines() {
    while (sees("\n")) {
      advance();
    }
  }

  private Token advance() {
    Token taken = next;
    if (taken == null) {
      throw unexpected();
    }
    line = taken.line();
    next = source.get();
    return taken;
  }
}
