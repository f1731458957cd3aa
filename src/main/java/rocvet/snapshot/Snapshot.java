package rocvet.snapshot;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Inventory;
import rocvet.facts.TargetId;
import rocvet.host.Host;
import rocvet.text.BadInputException;

/**
 * One machine's facts, ready to be judged elsewhere.
 *
 * @param node Slurm's name for the machine, or else its host name; null if hidden or unknown
 * @param home the user's home folder, as the facts' paths spell it
 * @param writer the version of the rocvet that took it
 * @param tested null unless kernels were run
 * @param aliases null once redacted, and if the writer did not record them
 */
public record Snapshot(
    Facts facts,
    @Nullable String node,
    boolean redacted,
    @Nullable Path home,
    @Nullable String writer,
    Inventory inventory,
    @Nullable TestRecord tested,
    @Nullable MachineNames aliases) {

  /** The facts alone. */
  public Snapshot(Facts facts, @Nullable String node, boolean redacted) {
    this(facts, node, redacted, null, null, Inventory.UNKNOWN, null, null);
  }

  /** The facts that were just read on that host, with its names. */
  public static Snapshot of(Host host, Facts facts, @Nullable String writer, Inventory inventory) {
    String node =
        host.variable("SLURMD_NODENAME")
            .or(() -> host.value(Path.of("/proc/sys/kernel/hostname")))
            .or(() -> host.variable("HOSTNAME"))
            .orElse(null);
    return new Snapshot(
        facts,
        node,
        false,
        host.home().orElse(null),
        writer,
        inventory,
        null,
        MachineNames.of(host));
  }

  public Snapshot with(Facts other) {
    return new Snapshot(other, node, redacted, home, writer, inventory, tested, aliases);
  }

  public Snapshot with(TestRecord other) {
    return new Snapshot(facts, node, redacted, home, writer, inventory, other, aliases);
  }

  /** With only what {@code rocvet health} reads. */
  public Snapshot ofNodeAlone() {
    if (facts.hardware().health().nodeAlone()) {
      return this;
    }
    List<Gap> gaps =
        facts.gaps().stream()
            .filter(gap -> gap.source() != null && gap.source().matches("/(sys|dev)(/.*)?"))
            .toList();
    Facts alone =
        Facts.ofNode(facts.platform(), facts.driver(), facts.hardware(), facts.access(), gaps);
    return new Snapshot(alone, node, redacted, home, writer, Inventory.UNKNOWN, null, aliases);
  }

  /** To be judged for these GPUs, in place of the machine's own. */
  public Snapshot assuming(List<TargetId> gpus) {
    return with(facts.assuming(gpus));
  }

  /**
   * Without the test, the build tools or Python if the other has none, since not asking is no
   * difference.
   */
  public Snapshot askedAsMuchAs(Snapshot other) {
    if (other.facts.hardware().health().nodeAlone()) {
      return ofNodeAlone();
    }
    Facts common =
        other.facts.build().tools() == null
            ? facts.with(facts.build().withoutTools(), facts.gaps())
            : facts;
    TestRecord test = other.tested == null ? null : tested;
    return new Snapshot(common, node, redacted, home, writer, inventory, test, aliases);
  }

  /** Without its aliases, some of a machine's names may be left wherever they stand. */
  Snapshot anonymous() {
    return new Snapshot(
        facts.with(facts.origin().anonymous()),
        null,
        redacted || aliases != null,
        home,
        writer,
        inventory,
        tested,
        null);
  }

  Snapshot named(@Nullable String name) {
    return new Snapshot(facts, name, redacted, home, writer, inventory, tested, aliases);
  }

  /** What this rocvet's causes make of it. */
  public Diagnosis diagnose(IgnoredCauses ignored) {
    return diagnose(ignored, Scope.TORCH);
  }

  public Diagnosis diagnose(IgnoredCauses ignored, Scope scope) {
    return diagnoseBy(all -> Diagnosis.of(all, ignored, scope));
  }

  public Diagnosis diagnoseBy(Function<Facts, Diagnosis> judge) {
    try {
      return judge.apply(facts);
    } catch (RuntimeException e) {
      // Each value was checked as it was read, but values that no one machine has together were
      // not.
      throw new BadInputException(
          "the snapshot's facts contradict each other ("
              + e
              + "); if nobody edited it, please report this");
    }
  }
}
