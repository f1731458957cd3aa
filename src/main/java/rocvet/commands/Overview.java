package rocvet.commands;

import java.util.List;
import java.util.stream.Stream;
import rocvet.cli.Command;
import rocvet.output.Screen;
import rocvet.output.Table;

/** What `rocvet --help` and the man page say of rocvet as a whole. */
final class Overview {
  record Group(String title, List<Command> commands) {}

  /** Each status is its place in the list. */
  static final List<String> EXIT_STATUSES =
      List.of(
          "All is well, or the job was done.",
          "A fault was found or is left. With --strict, a warning counts too.",
          "rocvet could not do the job, or the command line is wrong.");

  static final String OTHER_STATUSES =
      "`run` exits as your command does, and `smi` as nvidia-smi would.";

  private Overview() {}

  /** Every command once. One that is not named here stands in the last group. */
  static List<Group> groups() {
    List<Group> named =
        List.of(
            group("Start here", "check", "fix", "test"),
            group("Set up Python", "install", "envs", "undo"),
            group("Understand an error", "explain", "libs", "locate", "scan", "causes"),
            group("Use the GPUs", "gpus", "run", "smi", "health"));
    List<Command> others =
        Commands.ALL.stream()
            .filter(command -> named.stream().noneMatch(each -> each.commands().contains(command)))
            .toList();
    return Stream.concat(named.stream(), Stream.of(new Group("Share and compare", others)))
        .toList();
  }

  static void print(Screen screen) {
    screen.paragraph("", "rocvet makes PyTorch work on an AMD GPU.");
    screen.line("Usage: rocvet [COMMAND] [OPTIONS]");
    Table<Command> table = new Table<>(Commands.ALL).left(Command::name);
    for (Group group : groups()) {
      screen.end();
      screen.bold(group.title() + ":").end();
      for (Command command : group.commands()) {
        screen.item("  " + table.row(command), command.summary());
      }
    }
    screen.end();
    screen.bold("Exit status:").end();
    for (int status = 0; status < EXIT_STATUSES.size(); status++) {
      screen.item("  " + status + "  ", EXIT_STATUSES.get(status));
    }
    screen.paragraph("  ", OTHER_STATUSES);
    screen.end();
    screen.line("For a command's options:  rocvet COMMAND --help");
    screen.line("For the version:          rocvet --version");
    screen.line("To check this machine:    rocvet");
  }

  private static Group group(String title, String... names) {
    return new Group(
        title,
        Stream.of(names)
            .flatMap(name -> Commands.ALL.stream().filter(command -> command.name().equals(name)))
            .toList());
  }
}
