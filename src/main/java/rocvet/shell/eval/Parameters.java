package rocvet.shell.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Word;
import rocvet.shell.Word.Parameter;
import rocvet.shell.eval.Expander.Kind;
import rocvet.shell.eval.Expander.Piece;

/** Expands {@code $name} and the forms of {@code ${name}}. */
record Parameters(Interpreter shell) {
  List<Piece> expand(Parameter parameter) {
    List<String> list = list(parameter);
    String operator = parameter.operator();
    boolean quoted = parameter.quoted();
    if (list != null && operator.isEmpty()) {
      return elements(list, parameter);
    }
    if (list != null) {
      boolean counted =
          operator.equals(Parameter.LENGTH) && list.stream().noneMatch(Unknown::mayBeSeveral);
      return List.of(Piece.of(counted ? "" + list.size() : Unknown.WORDS, quoted));
    }
    String value = value(parameter);
    if (operator.matches(":?[-=+?]")) {
      return withDefault(parameter, value);
    }
    String text = value == null ? unsetValue(parameter.name()) : value;
    if (!operator.isEmpty()) {
      text = Unknown.isIn(text) ? Unknown.TEXT : edited(parameter, text);
    }
    return List.of(Piece.of(text, quoted));
  }

  private String unsetValue(String name) {
    boolean untouched = Expander.isName(name) && !shell.state().variables().containsKey(name);
    return untouched && shell.programs().presumesSet(name) ? Unknown.TEXT : "";
  }

  /** The elements for {@code $@} and {@code ${name[@]}}; null for any other form. */
  private @Nullable List<String> list(Parameter parameter) {
    Word index = parameter.index();
    if (index == null) {
      return "@*".contains(parameter.name()) ? shell.state().arguments : null;
    }
    return index.is("@") || index.is("*") ? array(parameter.name()) : null;
  }

  private List<String> array(String name) {
    List<String> elements = shell.state().get(name).elements();
    String value = shell.lookUp(name);
    if (elements != null || value == null) {
      return elements == null ? List.of() : elements;
    }
    return List.of(name.equals("BASH_SOURCE") || !Unknown.isIn(value) ? value : Unknown.WORDS);
  }

  private static List<Piece> elements(List<String> list, Parameter parameter) {
    Word index = parameter.index();
    if (parameter.quoted() && (index == null ? parameter.name().equals("*") : index.is("*"))) {
      return List.of(Piece.of(String.join(" ", list), true));
    }
    List<Piece> pieces = new ArrayList<>();
    for (String element : list) {
      if (!pieces.isEmpty()) {
        pieces.add(new Piece(" ", Kind.BREAK));
      }
      pieces.add(Piece.of(element, parameter.quoted()));
    }
    return pieces;
  }

  private @Nullable String value(Parameter parameter) {
    String name = parameter.name();
    Word index = parameter.index();
    if (index != null) {
      long at = shell.expander().calculate(index).orElse(-1);
      return name.equals("BASH_SOURCE") && at != 0 ? Unknown.TEXT : element(array(name), at);
    }
    OptionalLong number = Arithmetic.number(name);
    return number.orElse(0) > 0
        ? element(shell.state().arguments, number.getAsLong() - 1)
        : shell.lookUp(name);
  }

  private static @Nullable String element(List<String> list, long at) {
    if (at < 0 || list.stream().limit(at + 1).anyMatch(Unknown::mayBeSeveral)) {
      return Unknown.TEXT;
    }
    return at < list.size() ? list.get((int) at) : null;
  }

  private List<Piece> withDefault(Parameter parameter, @Nullable String value) {
    String operator = parameter.operator();
    String text = Objects.requireNonNullElse(value, "");
    Truth has = operator.startsWith(":") ? Expander.isEmpty(text).not() : Expander.isSet(value);
    char sign = operator.charAt(operator.length() - 1);
    Place place = shell.place(parameter.argument().line());
    if (has == Truth.UNKNOWN || (sign == '?' && has == Truth.FALSE)) {
      if (sign == '=') {
        shell.state().assign(parameter.name(), Unknown.TEXT, place);
      }
      // ${PATH:+:$PATH} keeps its colon, so that the entry before it stays known.
      boolean list = sign == '+' && parameter.argument().written().startsWith(":");
      return List.of(
          Piece.of(
              (list && isSearchPath(parameter) ? ":" : "") + Unknown.TEXT, parameter.quoted()));
    }
    if ((has == Truth.TRUE) != (sign == '+')) {
      return List.of(Piece.of(sign == '+' ? "" : text, parameter.quoted()));
    }
    boolean tilde = parameter.argument().written().contains("~");
    List<Piece> pieces =
        tilde && parameter.quoted()
            ? List.of(Piece.of(Unknown.TEXT, true))
            : shell.expander().pieces(parameter.argument(), false);
    String whole = Expander.text(pieces);
    if (sign == '=') {
      shell.state().assign(parameter.name(), whole, place);
    }
    if (sign == '=' || parameter.quoted()) {
      return List.of(Piece.of(whole, parameter.quoted()));
    }
    return pieces.stream()
        .map(piece -> piece.kind() == Kind.WRITTEN ? Piece.of(piece.text(), false) : piece)
        .toList();
  }

  private static boolean isSearchPath(Parameter parameter) {
    return parameter.name().endsWith("PATH");
  }

  private String edited(Parameter parameter, String text) {
    String operator = parameter.operator();
    boolean ascii = text.chars().allMatch(c -> c < 128);
    boolean alone = parameter.argument().parts().isEmpty() && ascii;
    return switch (operator) {
      case Parameter.LENGTH -> alone ? "" + text.length() : Unknown.TEXT;
      case "^^" -> alone ? text.toUpperCase(Locale.ROOT) : Unknown.TEXT;
      case ",," -> alone ? text.toLowerCase(Locale.ROOT) : Unknown.TEXT;
      case ":" -> ascii ? stretch(text, shell.expander().text(parameter.argument())) : Unknown.TEXT;
      default -> {
        Wildcards pattern = shell.expander().wildcards(parameter.argument());
        if (!pattern.isKnown() || (!ascii && pattern.pattern().matches("(?s).*[?\\[].*"))) {
          yield Unknown.TEXT;
        }
        yield operator.startsWith("/")
            ? replaced(text, pattern, parameter)
            : trimmed(text, pattern, operator);
      }
    };
  }

  private static String stretch(String text, String bounds) {
    String[] numbers = bounds.split(":", 2);
    long from = Arithmetic.number(numbers[0]).orElse(-1);
    long count = numbers.length == 1 ? text.length() : Arithmetic.number(numbers[1]).orElse(-1);
    return from < 0 || count < 0
        ? Unknown.TEXT
        : text.substring(
            (int) Math.min(from, text.length()), (int) Math.min(from + count, text.length()));
  }

  private static String trimmed(String text, Wildcards pattern, String operator) {
    int length = text.length();
    for (int tried = 0; tried <= length; tried++) {
      int cut = operator.length() == 2 ? length - tried : tried;
      if (operator.startsWith("#") && pattern.matches(text, 0, cut)) {
        return text.substring(cut);
      }
      if (operator.startsWith("%") && pattern.matches(text, length - cut, length)) {
        return text.substring(0, length - cut);
      }
    }
    return text;
  }

  /** Only plain text is looked for. From bash 5.2, an ampersand stands for what was found. */
  private String replaced(String text, Wildcards pattern, Parameter parameter) {
    String wanted = pattern.pattern();
    String with = shell.expander().text(parameter.replacement());
    int at = text.indexOf(wanted);
    if (wanted.isEmpty() || !Wildcards.escape(wanted).equals(wanted) || with.contains("&")) {
      return Unknown.TEXT;
    }
    return switch (parameter.operator()) {
      case "//" -> {
        shell.budget().characters((long) text.length() * (with.length() + 1) / wanted.length());
        yield text.replace(wanted, with);
      }
      case "/" ->
          at < 0 ? text : text.substring(0, at) + with + text.substring(at + wanted.length());
      default -> Unknown.TEXT;
    };
  }
}
