package rocvet.shell.eval;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Word;

/** Expands words, and splits them into a command's arguments. */
record Expander(Interpreter shell) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern RANGE = Pattern.compile("\\{(0|[1-9][0-9]?)\\.\\.([1-9]?[0-9])}");
  private static final Pattern TILDE = Pattern.compile("(?<![^:])~[^/:]*+");

  /** What may still happen to a piece of a word. */
  enum Kind {
    QUOTED,
    /** It may be a pattern. */
    WRITTEN,
    /** It is also split at blanks. */
    EXPANDED,
    /** It parts the elements of a list. */
    BREAK
  }

  /** A piece of a word. */
  record Piece(String text, Kind kind) {
    static Piece of(String text, boolean quoted) {
      return new Piece(text, quoted ? Kind.QUOTED : Kind.EXPANDED);
    }
  }

  static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  static Truth isEmpty(String text) {
    return text.chars().anyMatch(c -> c != 0)
        ? Truth.FALSE
        : text.isEmpty() ? Truth.TRUE : Truth.UNKNOWN;
  }

  static Truth isSet(@Nullable String value) {
    return value != null && isEmpty(value) == Truth.UNKNOWN
        ? Truth.UNKNOWN
        : Truth.of(value != null);
  }

  static String text(List<Piece> pieces) {
    return pieces.stream().map(Piece::text).collect(Collectors.joining());
  }

  static String pattern(List<Piece> pieces) {
    return pieces.stream()
        .map(piece -> piece.kind() == Kind.QUOTED ? Wildcards.escape(piece.text()) : piece.text())
        .collect(Collectors.joining());
  }

  String text(Word word) {
    return text(pieces(word, false));
  }

  Wildcards wildcards(Word word) {
    return new Wildcards(pattern(pieces(word, false)), shell.budget());
  }

  /** In an assignment, a tilde counts after a colon too. */
  List<Piece> pieces(Word word, boolean assigned) {
    List<Piece> pieces = new ArrayList<>();
    for (Word.Part part : word.parts()) {
      int before = pieces.size();
      switch (part) {
        case Word.Literal(String text, boolean quoted) -> {
          if (quoted || text.indexOf('~') < 0) {
            pieces.add(new Piece(text, quoted ? Kind.QUOTED : Kind.WRITTEN));
          } else {
            withTildes(text, word, assigned, pieces);
          }
        }
        case Word.Parameter parameter -> pieces.addAll(new Parameters(shell).expand(parameter));
        case Word.Substitution substitution ->
            pieces.add(Piece.of(shell.capture(substitution.tokens()), substitution.quoted()));
        case Word.Arithmetic(Word expression) -> {
          OptionalLong value = calculate(expression);
          pieces.add(Piece.of(value.isPresent() ? "" + value.getAsLong() : Unknown.TEXT, true));
        }
        case Word.Elements _, Word.Opaque _ -> pieces.add(Piece.of(Unknown.TEXT, false));
      }
      pieces.listIterator(before).forEachRemaining(p -> shell.budget().characters(p.text.length()));
    }
    return pieces;
  }

  OptionalLong calculate(Word expression) {
    String text = text(expression);
    return Arithmetic.evaluate(shell.state(), text, shell.place(expression.line()));
  }

  List<String> fields(List<Word> words) {
    List<String> fields = new ArrayList<>();
    for (Word word : words) {
      Matcher range = RANGE.matcher(word.written());
      if (range.matches() && Integer.parseInt(range.group(1)) <= Integer.parseInt(range.group(2))) {
        for (int n = Integer.parseInt(range.group(1)); n <= Integer.parseInt(range.group(2)); n++) {
          fields.add(Integer.toString(n));
          shell.budget().spend(2);
        }
      } else {
        split(pieces(word, word.assignment().isPresent()), fields);
      }
    }
    return fields;
  }

  private void withTildes(String text, Word word, boolean assigned, List<Piece> pieces) {
    boolean first = pieces.isEmpty();
    int done = 0;
    for (Matcher tilde = TILDE.matcher(text); tilde.find(); ) {
      boolean ends = tilde.end() < text.length() || word.parts().size() == 1;
      if (tilde.start() == 0 ? first : assigned) {
        String home = shell.state().get("HOME").value();
        pieces.add(new Piece(text.substring(done, tilde.start()), Kind.WRITTEN));
        boolean own = ends && tilde.group().length() == 1;
        pieces.add(Piece.of(own && home != null ? home : Unknown.TEXT, true));
        done = tilde.end();
      }
    }
    pieces.add(new Piece(text.substring(done), Kind.WRITTEN));
  }

  private void split(List<Piece> pieces, List<String> fields) {
    Variable separators = shell.state().variables().get("IFS");
    boolean usual = separators == null || separators.value() == null;
    List<Piece> field = new ArrayList<>();
    for (Piece piece : pieces) {
      if (piece.kind() == Kind.BREAK) {
        finish(field, fields);
      } else if (piece.kind() != Kind.EXPANDED) {
        field.add(piece);
      } else {
        String text =
            usual || isWhole(piece.text(), shell.state().value("IFS"))
                ? piece.text()
                : Unknown.TEXT;
        String[] words = text.replace(Unknown.TEXT, Unknown.WORDS).split("[ \t\n]+", -1);
        for (int i = 0; i < words.length; i++) {
          if (i > 0) {
            finish(field, fields);
          }
          field.add(Piece.of(words[i], false));
        }
      }
    }
    finish(field, fields);
  }

  /** Whether neither the usual separators nor the script's own would cut it. */
  private static boolean isWhole(String text, String separators) {
    return !Unknown.isIn(separators)
        && separators.length() < 16
        && text.chars().noneMatch(c -> c <= ' ' || separators.indexOf(c) >= 0);
  }

  private void finish(List<Piece> field, List<String> fields) {
    shell.budget().spend(8);
    String text = text(field);
    String bare = text(field.stream().filter(piece -> piece.kind() != Kind.QUOTED).toList());
    String written = text(field.stream().filter(piece -> piece.kind() == Kind.WRITTEN).toList());
    int brace = written.indexOf('{');
    if (brace >= 0 && (written.indexOf(',', brace) > 0 || written.indexOf("..", brace) > 0)) {
      fields.add(Unknown.WORDS);
    } else if (bare.contains("*")
        || bare.contains("?")
        || (bare.contains("[") && bare.contains("]"))) {
      fields.addAll(glob(text, pattern(field)));
    } else if (!text.isEmpty() || field.stream().anyMatch(piece -> piece.kind() == Kind.QUOTED)) {
      fields.add(text);
    }
    field.clear();
  }

  /** Only the last name of a path may be a pattern. */
  private List<String> glob(String text, String pattern) {
    String start = text.substring(0, text.lastIndexOf('/') + 1);
    Wildcards name = new Wildcards(pattern.substring(pattern.lastIndexOf('/') + 1), shell.budget());
    Path folder = FileView.resolve(shell.state(), start + ".").orElse(null);
    if (folder == null
        || !name.isKnown()
        || !Wildcards.escape(start).equals(start)
        || shell.files().test('e', folder) == Truth.UNKNOWN) {
      return List.of(text + Unknown.WORDS);
    }
    List<String> found =
        shell
            .files()
            .host()
            .children(
                folder,
                each ->
                    each.startsWith(".") == name.pattern().startsWith(".")
                        && name.test(each) == Truth.TRUE)
            .stream()
            .map(file -> start + file.getFileName())
            .toList();
    return found.isEmpty() ? List.of(text) : found;
  }
}
