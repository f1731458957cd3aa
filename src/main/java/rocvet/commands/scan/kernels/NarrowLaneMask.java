package rocvet.commands.scan.kernels;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Message;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** A mask of 32 bits for a warp function. HIP asserts that it has 64, on every GPU. */
public final class NarrowLaneMask implements Rule {
  private static final int DEPTH = 4;
  private static final String WARP_FUNCTION =
      "__(?:(?:shfl(?:_up|_down|_xor)?|ballot|any|all|match_any|match_all|reduce_\\w{2,3})_sync"
          + "|syncwarp)\\b";
  private static final Pattern CALL = Pattern.compile("\\b" + WARP_FUNCTION + "\\s*\\(");
  private static final Pattern NAME = Pattern.compile("\\b(\\w+)\\s*\\(");

  /** A macro that is another name for one, or hands its first argument on as the mask. */
  private static final Pattern WRAPPER =
      Pattern.compile(
          "#\\s*define\\s+(\\w++)(?:\\s+"
              + WARP_FUNCTION
              + "(?!\\s*\\()|\\(\\s*(\\w+)[^)]*\\)[\\s\\\\(]*"
              + WARP_FUNCTION
              + "[\\s(]+\\2\\b)");

  private static final Pattern SHIM = Pattern.compile("\\b" + WARP_FUNCTION);
  private static final String TYPE =
      "(?:std::)?(?:unsigned(?: int)?|u?int(?:32(?:_t)?)?|[ui]32)(?: const)?";
  private static final Pattern NARROW_TYPE =
      Pattern.compile("(?!.*\\blong\\b)(?:.*[ <])?" + TYPE + " ?&?");
  private static final Pattern CAST =
      Pattern.compile(
          "(?:static_cast<%1$s>|%1$s) ?[({].*[)}]|\\(%1$s\\) ?[-~]?(?:\\w+|\\(.*\\)|\\w+\\(.*\\))"
                  .formatted(TYPE)
              + "|(?:std::)?numeric_limits<%s>::max\\(\\)".formatted(TYPE));
  private static final Pattern LITERAL =
      Pattern.compile(
          "(?:0[xX]\\p{XDigit}{1,8}|\\d{1,9}|0b[01]{1,32})[uU]?|4294967295[uU]|UINT(?:32)?_MAX");

  /** What has no say in an expression's type: owners, subscripts, arguments and shift counts. */
  private static final Pattern NO_SAY =
      Pattern.compile(
          "\\w+(?:\\.|->|::)|\\[[^\\]]*\\]|(?<=\\w)\\([^()]*\\)|(?:<<|>>)"
              + " ?(?:\\w+|\\([^()]*\\))|'");

  private static final Pattern ALIAS = Pattern.compile(".*?(\\w+)(?: const)? ?&?");
  private static final Pattern TOKEN = Pattern.compile("\\w+");
  private static final Pattern CONSTANT =
      Pattern.compile("\\b(?:define|using) +(\\w++)|(\\w++) *(?:=(?!=)|\\{ *[-~\\d]|;|\\(\\))");

  /** A name that a header declares. */
  private record Export(String name, boolean narrow) {}

  private final CompiledCode compiled;
  private final Function<SourceFile, Stream<Export>> exports;
  private final Function<SourceFile, Stream<String>> wrappersOfHeaders;

  /** Whether the project replaces the warp functions with its own. */
  private volatile boolean shimmed;

  public NarrowLaneMask(CompiledCode compiled, LocalIncludes includes) {
    this.compiled = compiled;
    exports = includes.collector(this::exports);
    wrappersOfHeaders = includes.collector(this::wrappers);
  }

  @Override
  public List<String> triggers(Language language) {
    return language == Language.C
        ? Rule.words("__shfl __ballot __syncwarp __any_ __all_ __match_a __reduce_ SHFL BALLOT")
        : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    if (file.startingWith("__", SHIM).stream().anyMatch(name -> isShim(file, name))) {
      shimmed = true;
    }
    List<MatchResult> calls = new ArrayList<>(file.startingWith("__", CALL));
    Set<String> wrappers = new LinkedHashSet<>(wrappers(file));
    wrappersOfHeaders.apply(file).forEach(wrappers::add);
    for (String wrapper : wrappers) {
      file.startingWith(wrapper, NAME).stream()
          .filter(call -> call.group(1).equals(wrapper))
          .forEach(calls::add);
    }
    for (MatchResult call : calls) {
      List<Span> arguments = Brackets.items(file.bare, Brackets.inside(file.bare, call.end() - 1));
      int offset = call.start();
      if (!arguments.isEmpty()
          && !isMacroParameter(file, arguments.getFirst())
          && isNarrow(file, arguments.getFirst().of(file.bare), offset, DEPTH, true)
          && compiled.includes(file, offset)) {
        hits.addIf(
            file,
            offset,
            () -> !shimmed,
            Message.of(Catalog.WARP_SIZE_ASSUMED, "mask", Severity.ERROR));
      }
    }
  }

  /** A macro of that name, or a function that is written for ROCm. */
  private static boolean isShim(SourceFile file, MatchResult name) {
    Declaration own = Declaration.at(file, name.group(), name.start());
    Guards guards = Guards.of(file);
    return own != null
        && (own.isMacro()
            || (own.type().contains("__device__")
                && guards.namesAmd(file.all())
                && guards.covers(name.start())
                && !guards.isForNvidiaOnly(name.start())));
  }

  private static boolean isMacroParameter(SourceFile file, Span argument) {
    String before = file.before(argument.start());
    return before.startsWith("#")
        && TOKEN
            .matcher(before.substring(0, before.indexOf(')') + 1))
            .results()
            .anyMatch(word -> word.group().equals(argument.of(file.bare).strip()));
  }

  private Collection<String> wrappers(SourceFile file) {
    return file.startingWith("#", WRAPPER).stream()
        .filter(define -> !Guards.of(file).covers(define.start()))
        .map(define -> define.group(1))
        .toList();
  }

  private Collection<Export> exports(SourceFile header) {
    return header.inBareLines(CONSTANT, "ask", "ASK", "FULL", "ALL", "0x", "~0", "-1").stream()
        .map(match -> match.group(match.group(1) != null ? 1 : 2))
        .distinct()
        .map(name -> new Export(name, isNarrowName(header, name, header.bare.length(), 2, false)))
        .toList();
  }

  private boolean isNarrow(SourceFile file, String text, int offset, int depth, boolean headers) {
    String expression = text.strip().replaceAll("[\\s\\\\]+", " ");
    if (expression.length() > 200) {
      return false;
    }
    while (expression.startsWith("(")
        && Brackets.inside(expression, 0).end() == expression.length() - 1) {
      expression = expression.substring(1, expression.length() - 1).strip();
    }
    if (CAST.matcher(expression).matches()) {
      return true;
    }
    List<MatchResult> tokens =
        TOKEN.matcher(NO_SAY.matcher(expression).replaceAll("")).results().toList();
    return !tokens.isEmpty()
        && tokens.stream()
            .map(MatchResult::group)
            .allMatch(
                token ->
                    LITERAL.matcher(token).matches()
                        || isNarrowName(file, token, offset, depth, headers));
  }

  private boolean isNarrowName(
      SourceFile file, String name, int offset, int depth, boolean headers) {
    if (depth == 0 || Character.isDigit(name.charAt(0))) {
      return false;
    }
    Declaration found = Declaration.above(file, name, offset);
    if (found == null) {
      return headers
          && exports
              .apply(file)
              .filter(export -> export.name().equals(name))
              .findFirst()
              .filter(Export::narrow)
              .isPresent();
    }
    if (Guards.of(file).coversWhateverIsDefined(found.offset()) || isFallback(file, name, found)) {
      return false;
    }
    if (found.isMacro() || found.type().matches(".*\\b(?:auto|using)\\b.*")) {
      return NARROW_TYPE.matcher(found.value()).matches()
          || isNarrow(file, found.value(), found.offset(), depth - 1, headers);
    }
    Matcher alias = ALIAS.matcher(found.type());
    return NARROW_TYPE.matcher(found.type()).matches()
        || (alias.matches()
            && isNarrowName(file, alias.group(1), found.offset(), depth - 1, headers));
  }

  /** Whether it is defined only if it is not yet, in a file that has something else for ROCm. */
  private static boolean isFallback(SourceFile file, String name, Declaration found) {
    return file.around(found.offset()).stream().anyMatch(block -> block.head.contains(name))
        && Guards.of(file).namesAmd(file.all());
  }
}
