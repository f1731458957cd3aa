package rocvet.findings;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A command of a remedy that changes a variable, for those who show it in another form. Unlike an
 * {@link Action}, it may come from a page's text or need a shell to expand it, and is never run.
 *
 * @param word the value as a shell spells it; null to unset the variable
 */
public record VariableLine(String name, @Nullable String word) {
  private static final Pattern FORM = Pattern.compile("(?s)export (\\w+)=(.*)|unset (\\w+)");

  /** Empty for any other command. */
  public static Optional<VariableLine> of(String command) {
    Matcher line = FORM.matcher(command);
    return line.matches()
        ? Optional.of(new VariableLine(line.group(line.group(1) == null ? 3 : 1), line.group(2)))
        : Optional.empty();
  }

  public boolean sets() {
    return word != null;
  }

  /** NAME=word, or the name alone. */
  public String assignment() {
    return sets() ? name + "=" + word : name;
  }

  public String command() {
    return (sets() ? "export " : "unset ") + assignment();
  }
}
