package rocvet.commands.scan;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.testing.Cli;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** A repository in /work, which is also the current folder. */
final class Checkout {
  final Tree tree = Tree.temporary().folder("/work/.git");

  Checkout file(String path, String text) {
    tree.write("/work/" + path, text);
    return this;
  }

  Run.Result scan(String... arguments) {
    var host = new Host(tree.root(), Map.of(), Path.of("/work"));
    return Cli.run(
        host, "", Stream.concat(Stream.of("scan"), Stream.of(arguments)).toArray(String[]::new));
  }

  /** The findings as "file:line". */
  List<String> places(String... arguments) {
    var run = scan(Stream.concat(Stream.of("--json"), Stream.of(arguments)).toArray(String[]::new));
    return ParsedJson.parse(run.out()).list("findings").stream()
        .map(finding -> finding.get("file") + ":" + finding.get("line"))
        .toList();
  }
}
