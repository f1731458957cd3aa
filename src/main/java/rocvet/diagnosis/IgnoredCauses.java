package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.List;
import rocvet.facts.PythonPackage;
import rocvet.findings.Finding;

/** The causes that the user has silenced, each as ID or ID:PACKAGE. */
public record IgnoredCauses(List<String> entries) {
  public static final IgnoredCauses NOTHING = new IgnoredCauses(List.of());

  /** Fails on an id that is not in the catalog, since a slip would silence nothing. */
  public static IgnoredCauses parse(List<String> arguments) {
    List<String> entries = new ArrayList<>();
    for (String argument : arguments) {
      String[] parts = argument.split(":", 2);
      entries.add(
          Catalog.require(parts[0]).id()
              + (parts.length == 1 ? "" : ":" + PythonPackage.normalName(parts[1])));
    }
    return new IgnoredCauses(List.copyOf(entries));
  }

  public boolean silences(Finding finding) {
    return entries.contains(finding.id())
        || (finding.pkg() != null
            && entries.contains(finding.id() + ":" + PythonPackage.normalName(finding.pkg())));
  }
}
