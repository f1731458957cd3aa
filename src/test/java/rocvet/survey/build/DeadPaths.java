package rocvet.survey.build;

import java.util.List;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;

/** Lets a test of another package run this one reader. */
public final class DeadPaths {
  private DeadPaths() {}

  public static List<DeadPath> read(Host host, Facts facts) {
    return new DeadPathsReader(host, facts).read(new Gaps());
  }
}
