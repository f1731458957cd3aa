package rocvet.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.io.input.CloseShieldInputStream;
import rocvet.host.IoErrors;
import rocvet.host.NamedInput;
import rocvet.text.BadInputException;

/** The log that a command line names: a file, or - for standard input. */
public record LogOption(Invocation call, String name) {
  public LogOption {
    if (name.equals("-") && call.value(SnapshotOptions.FROM).equals(Optional.of("-"))) {
      throw new BadInputException("the log and the snapshot cannot both come from standard input");
    }
  }

  public InputStream open() throws IOException {
    if (!name.equals("-")) {
      return NamedInput.open(call.host(), call.host().absolute(name));
    }
    if (call.terminal().isTerminal(0)) {
      call.terminal().complain("waiting for a log: paste it, then press Ctrl-D on an empty line");
    }
    return CloseShieldInputStream.wrap(call.terminal().in());
  }

  public BadInputException refusal(IOException failure) {
    return new BadInputException(
        (name.equals("-") ? "standard input" : name) + ": " + IoErrors.describe(failure));
  }
}
