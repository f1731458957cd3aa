package rocvet.testing;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.cli.Terminal;
import rocvet.commands.Dispatcher;
import rocvet.host.Host;
import rocvet.output.Style;

/** Runs rocvet's command line in this process. */
public final class Cli {
  private Cli() {}

  public static Run.Result run(Host host, String input, String... arguments) {
    return run(host, new Style(false, true, 0, host.home().orElse(null)), input, arguments);
  }

  public static Run.Result run(Host host, Style style, String input, String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    var in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
    var terminal = new Terminal(host, in, new PrintWriter(out), new PrintWriter(err), style);
    return new Run.Result(
        Dispatcher.run(terminal, List.of(arguments)), out.toString(), err.toString());
  }
}
