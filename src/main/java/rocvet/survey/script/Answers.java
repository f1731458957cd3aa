package rocvet.survey.script;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.Unknown;

/** What the programs print that a script asks about its user, its project and its machine. */
final class Answers {
  /** Start-up files give their output to eval, and it bears on no Python. */
  private static final Pattern COMFORTS =
      Pattern.compile(
          "dircolors|lesspipe(\\.sh)?|ssh-agent|keychain|starship|oh-my-posh|zoxide|fzf|atuin"
              + "|thefuck|register-python-argcomplete");

  private final Launches launches;
  private @Nullable String devices;

  Answers(Launches launches) {
    this.launches = launches;
  }

  /** Empty if it cannot be told. */
  Optional<String> to(Call call) {
    Host host = call.shell().files().host();
    if (!call.state().isCaptured() || launches.inContainer()) {
      return Optional.empty();
    }
    if (COMFORTS.matcher(call.program()).matches()) {
      return Optional.of("true " + Unknown.TEXT);
    }
    return switch (String.join(" ", call.words())) {
      case "whoami", "id -un", "id -nu" -> host.variable("USER");
      case "git rev-parse --show-toplevel" ->
          Projects.upwards(call, ".", ".git").map(folder -> host.real(folder).toString());
      case "lspci" -> launches.inJob() ? Optional.empty() : devices(call, host);
      default -> Optional.empty();
    };
  }

  private Optional<String> devices(Call call, Host host) {
    String program = call.shell().files().find(call.state(), "lspci");
    if (program.isEmpty() || (Unknown.isIn(program) && host.which("lspci").isEmpty())) {
      return Optional.empty();
    }
    devices = devices == null ? Lspci.output(host).orElse("") : devices;
    return Optional.of(devices).filter(text -> !text.isEmpty());
  }
}
