package rocvet.findings;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Requirement;

/**
 * What a remedy installs.
 *
 * @param arguments the requirements and where they come from, as {@code pip install} takes them
 * @param settings the changes of variables that a new build needs
 * @param offer the {@code rocvet install} command that carries it out; null if that cannot
 */
public record Install(
    Kind kind, List<String> arguments, List<Action> settings, @Nullable String offer) {
  public Install(Kind kind, List<String> arguments, List<Action> settings) {
    this(kind, arguments, settings, null);
  }

  public Install(Kind kind, List<String> arguments) {
    this(kind, arguments, List.of());
  }

  /** The exact requirements among its arguments. */
  public List<Requirement> requirements() {
    return arguments.stream()
        .flatMap(word -> Requirement.parse(word).stream())
        .filter(requirement -> !requirement.clauses().isEmpty())
        .toList();
  }

  /** Empty unless its arguments name an index. */
  public Optional<String> index() {
    int at = arguments.indexOf("--index-url");
    return at < 0 ? Optional.empty() : Optional.of(arguments.get(at + 1));
  }

  public enum Kind {
    /** Another build in the place of the present one, or of none. */
    OTHER_TORCH,
    /** The present build again, with the packages that it requires. */
    SAME_TORCH,
    /** The torchvision, torchaudio or Triton that goes with the present torch. */
    COMPANION,
    /** Another package from the present torch's index, and so built for that torch. */
    MATCHING_ADD_ON,
    OTHER_PACKAGE
  }
}
