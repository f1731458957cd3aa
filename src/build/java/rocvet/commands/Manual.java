package rocvet.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the man page and the completions. The arguments are the share folder and the version. */
final class Manual {
  private Manual() {}

  public static void main(String[] arguments) throws IOException {
    Path share = Path.of(arguments[0]);
    List<CommandSpec> commands =
        Overview.groups().stream()
            .flatMap(group -> group.commands().stream())
            .map(Dispatcher::spec)
            .filter(command -> !command.usageMessage().hidden())
            .toList();
    write(share.resolve("man/man1/rocvet.1"), ManPage.of(commands, arguments[1]));
    write(share.resolve("bash-completion/completions/rocvet"), BashCompletion.of(commands));
    write(share.resolve("zsh/site-functions/_rocvet"), ZshCompletion.of(commands));
  }

  static List<OptionSpec> options(CommandSpec command) {
    return command.options().stream().filter(option -> !option.hidden()).toList();
  }

  static boolean takesValue(ArgSpec option) {
    return option.arity().max() > 0;
  }

  /** Lines of help, without picocli's escapes. */
  static String text(String... lines) {
    return String.join("\n", lines).replace("%n", "\n").replace("%%", "%").strip();
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
