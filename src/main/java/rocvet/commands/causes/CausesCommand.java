package rocvet.commands.causes;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.causes.Catalog;
import rocvet.causes.Entry;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.host.Resources;
import rocvet.output.Json;
import rocvet.output.Screen;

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
    spec.usageMessage().footer("", "Example: rocvet causes torch-kernels-missing");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    List<String> ids = Options.parameters(arguments);
    List<Entry> entries = ids.isEmpty() ? Catalog.ALL : ids.stream().map(Catalog::require).toList();
    if (arguments.hasMatchedOption("--json")) {
      Json.print(
          terminal.out(),
          json ->
              json.objects(
                  "causes",
                  entries,
                  (each, entry) ->
                      each.put("id", entry.id())
                          .put("summary", summary(entry))
                          .put("page", page(entry))));
    } else if (ids.isEmpty()) {
      int width = entries.stream().mapToInt(entry -> entry.id().length()).max().orElse(0);
      entries.forEach(
          entry ->
              terminal.screen().bold(Screen.pad(entry.id(), width)).line("  " + summary(entry)));
    } else {
      entries.forEach(entry -> terminal.out().print(page(entry)));
    }
    return OK;
  }

  private static String page(Entry entry) {
    return Resources.text("causes/" + entry.id() + ".md");
  }

  /** The sentence below the page's title. */
  private static String summary(Entry entry) {
    return page(entry).lines().skip(2).findFirst().orElseThrow();
  }
}
