package rocvet.commands.scan.rules;

import java.util.List;
import java.util.function.Function;
import rocvet.host.Resources;

/** Reads the tab-separated tables that drive rules. */
public final class RuleTable {
  private RuleTable() {}

  public static <T> List<T> read(String name, Function<String[], T> row) {
    return Resources.text("scan/" + name + ".tsv")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> row.apply(line.split("\t", -1)))
        .toList();
  }
}
