package rocvet.findings;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way to end a fault: what to do, the lines to paste, and the part that rocvet can do itself.
 *
 * @param fix the {@code rocvet fix} command that applies it; null if that cannot
 * @param install null if it installs no Python package
 * @param runsPip whether its commands call the examined environment's pip, which may be missing
 */
public record Remedy(
    String text,
    List<String> commands,
    List<Action> actions,
    @Nullable String fix,
    @Nullable Install install,
    boolean runsPip) {
  public Remedy(String text, List<String> commands, List<Action> actions) {
    this(text, commands, actions, null, null, false);
  }

  /** With that as its data, and its settings as the last commands. */
  public Remedy installing(Install what) {
    Stream<String> last = what.settings().stream().map(Action::command);
    return new Remedy(
        text, Stream.concat(commands.stream(), last).toList(), actions, fix, what, runsPip);
  }

  public Remedy withText(String other) {
    return new Remedy(other, commands, actions, fix, install, runsPip);
  }

  public Remedy withCommands(List<String> others) {
    return new Remedy(text, List.copyOf(others), actions, fix, install, runsPip);
  }

  /** With the {@code rocvet install} command that carries out its install. */
  public Remedy offering(String command) {
    Install what = Objects.requireNonNull(install);
    Install offered = new Install(what.kind(), what.arguments(), what.settings(), command);
    return new Remedy(text, commands, actions, fix, offered, runsPip);
  }

  /** The command with which rocvet does it all, so that it lasts and can be undone. */
  public Optional<String> offer() {
    return Optional.ofNullable(install).map(Install::offer).or(() -> Optional.ofNullable(fix));
  }

  public Remedy withoutActions() {
    return new Remedy(text, commands, List.of(), null, install, runsPip);
  }

  public Remedy after(List<String> first) {
    List<String> all = Stream.concat(first.stream(), commands.stream()).toList();
    return new Remedy(text, all, actions, fix, install, runsPip);
  }

  /** The names of the variables that its commands set or unset. */
  public List<String> variables() {
    return commands.stream()
        .flatMap(command -> VariableLine.of(command).stream())
        .map(VariableLine::name)
        .toList();
  }

  public boolean installs(Install.Kind kind) {
    return install != null && install.kind() == kind;
  }

  public static Remedy of(String text, String... commands) {
    return of(text, List.of(commands));
  }

  public static Remedy of(String text, List<String> commands) {
    return new Remedy(text, List.copyOf(commands), List.of());
  }

  /** A remedy that consists of actions, whose commands are theirs. */
  public static Remedy doing(String text, List<? extends Action> actions) {
    return new Remedy(text, actions.stream().map(Action::command).toList(), List.copyOf(actions));
  }

  public static Remedy setting(String text, String name, String value) {
    return doing(text, List.of(new Action.SetVariable(name, value)));
  }

  /** In a diagnosis, whether {@code fix} or {@code run} executes it. */
  public boolean automatic() {
    return !actions.isEmpty();
  }
}
