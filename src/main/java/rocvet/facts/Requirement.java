package rocvet.facts;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one Python package asks of another, as PEP 508 spells it.
 *
 * @param name in the normal form; likewise the extras
 * @param clauses such as ">=2.1"; none if any version will do, or it names a URL
 * @param marker the condition after the semicolon; empty if there is none
 */
public record Requirement(String name, List<String> extras, List<String> clauses, String marker) {
  private static final Pattern FORM =
      Pattern.compile(
          "\\s*+(\\p{Alnum}[\\w.-]*+)\\s*+(?:\\[([^]]*+)])?\\s*+(?:@\\s*+\\S++\\s*+|([^;]*+))(?:;(.*+))?");
  private static final Pattern CLAUSE = Pattern.compile("(===|[=!<>~]=|[<>])([\\w.*+!-]+)");
  private static final Pattern FILLER = Pattern.compile("[\\s()]");

  /** Empty if the text is no requirement. */
  public static Optional<Requirement> parse(String text) {
    Matcher match = FORM.matcher(text);
    if (!match.matches()) {
      return Optional.empty();
    }
    List<String> clauses = items(match.group(3));
    return clauses.stream().allMatch(CLAUSE.asMatchPredicate())
        ? Optional.of(
            new Requirement(
                PythonPackage.normalName(match.group(1)),
                items(match.group(2)).stream().map(PythonPackage::normalName).toList(),
                clauses,
                match.group(4) == null ? "" : match.group(4).strip()))
        : Optional.empty();
  }

  /** A version that cannot be read is taken to do. */
  public boolean admits(String version) {
    PackageVersion parsed = PackageVersion.parse(version).orElse(null);
    return parsed == null
        || clauses.stream()
            .map(CLAUSE::matcher)
            .allMatch(
                clause -> !clause.matches() || parsed.meets(clause.group(1), clause.group(2)));
  }

  /** Whether it counts under that Python, for a package that was asked for with these extras. */
  public boolean applies(@Nullable Version python, Collection<String> asked) {
    return marker.isEmpty()
        || Stream.concat(Stream.of(""), asked.stream())
            .anyMatch(extra -> Marker.holds(marker, python, extra));
  }

  /** What both ask for. */
  public Requirement and(Requirement other) {
    return new Requirement(name, both(extras, other.extras), both(clauses, other.clauses), "");
  }

  /** The version that it pins exactly, if it does. */
  public Optional<String> pinned() {
    return clauses.stream()
        .filter(clause -> clause.matches("==[0-9][^*]*"))
        .map(clause -> clause.substring(2))
        .findFirst();
  }

  /** Without the marker. */
  @Override
  public String toString() {
    return name
        + (extras.isEmpty() ? "" : "[" + String.join(",", extras) + "]")
        + String.join(",", clauses);
  }

  private static List<String> both(List<String> one, List<String> other) {
    return Stream.concat(one.stream(), other.stream()).distinct().toList();
  }

  private static List<String> items(@Nullable String list) {
    return Stream.of(FILLER.matcher(list == null ? "" : list).replaceAll("").split(",", -1))
        .filter(item -> !item.isEmpty())
        .toList();
  }
}
