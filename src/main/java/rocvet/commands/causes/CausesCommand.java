package rocvet.commands.causes;

import java.util.List;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.output.Table;

public final class CausesCommand extends Command {
  public CausesCommand() {
    super("causes", "List the causes that rocvet knows, or print one's page.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("ID", "0..1", "The cause whose page to print.");
    options.json();
    options.footer("Example: rocvet causes " + Catalog.TORCH_KERNELS_MISSING);
  }

  @Override
  public int run(Invocation call) {
    Terminal terminal = call.terminal();
    List<String> ids = call.parameters();
    List<Catalog> causes =
        ids.isEmpty() ? List.of(Catalog.values()) : ids.stream().map(Catalog::require).toList();
    if (call.has("--json")) {
      call.printJson(
          json ->
              json.objects(
                  "causes",
                  causes,
                  (each, cause) ->
                      each.put("id", cause.id())
                          .put("summary", CausePage.of(cause).summary())
                          .put("page", CausePage.of(cause).text())));
    } else if (ids.isEmpty()) {
      Table<Catalog> table = new Table<>(causes).left(Catalog::id);
      causes.forEach(
          cause -> terminal.screen().bold(table.row(cause)).line(CausePage.of(cause).summary()));
    } else {
      causes.forEach(cause -> terminal.out().print(CausePage.of(cause).text()));
    }
    return OK;
  }
}
