package rocvet.commands.scan.rules;

import java.util.List;
import java.util.function.Function;
import rocvet.host.Resources;

/** Reads the tab-separated tables that drive rules. */
public final class RuleTable {
  private RuleTable() {}

  public static <T> List<T> read(String name, Function<String[], T> row) {
    return Resources.rows(Resources.text("scan/" + name + ".tsv")).map(row).toList();
  }
}
