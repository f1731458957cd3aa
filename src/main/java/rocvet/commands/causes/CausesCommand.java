package rocvet.commands.causes;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.output.Json;
import rocvet.output.Table;

public final class CausesCommand implements Command {
  @Override
  public String name() {
    return "causes";
  }

  @Override
  public String summary() {
    return "List the causes that rocvet knows, or print one's page.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(Options.parameters("ID", "0..1", "The cause whose page to print."));
    Options.addJson(spec);
    spec.usageMessage().footer("", "Example: rocvet causes " + Catalog.TORCH_KERNELS_MISSING);
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    List<String> ids = Options.parameters(arguments);
    List<Catalog> causes =
        ids.isEmpty() ? List.of(Catalog.values()) : ids.stream().map(Catalog::require).toList();
    if (arguments.hasMatchedOption("--json")) {
      Json.print(
          terminal.out(),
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
