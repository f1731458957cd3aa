package rocvet.cli;

import rocvet.facts.Facts;
import rocvet.facts.Speed;
import rocvet.host.Host;
import rocvet.trial.SpeedTrial;

/** {@code --speed}. */
public final class SpeedOption {
  public static final String NAME = "--speed";

  private SpeedOption() {}

  /** More is what the command adds to the help. */
  public static void declare(Options options, String more) {
    options.flag(
        "Measure each idle GPU for a few seconds, and warn of one that is slower than its equals."
            + more,
        NAME);
  }

  /** With progress on a terminal. */
  public static Speed measure(Invocation call, Host host, Facts facts, SpeedTrial.Request request) {
    try (LiveLine line = new LiveLine(call.terminal())) {
      return SpeedTrial.run(host, facts, request, line::show);
    }
  }
}
