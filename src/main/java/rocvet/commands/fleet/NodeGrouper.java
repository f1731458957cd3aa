package rocvet.commands.fleet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.health.SpeedCensus;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.commands.fleet.slurm.NodeAnswer;
import rocvet.commands.fleet.slurm.Progress;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.diagnosis.SharedDiagnoses;
import rocvet.facts.Facts;
import rocvet.facts.Hardware;
import rocvet.facts.Health.Expected;
import rocvet.facts.Speed;
import rocvet.findings.Verdict;
import rocvet.snapshot.Differences;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.snapshot.TestRecord;
import rocvet.text.BadInputException;
import rocvet.text.Words;

/**
 * Folds answers into groups as they come. Of each group it keeps the names and one compressed
 * snapshot, so that even 10,000 nodes that all differ fit in memory.
 */
final class NodeGrouper {
  private final Progress progress;
  private final boolean nodesAlone;
  private final Map<Kind, AlikeNodes> byKind = new HashMap<>();
  private final List<NodeAnswer.None> unreachable = new ArrayList<>();
  private final SpeedCensus speeds = new SpeedCensus();
  private final SharedDiagnoses diagnoses = new SharedDiagnoses();

  /** Nodes with figures wait for all the others', which decide whether a GPU of theirs is slow. */
  private final List<AlikeNodes> measured = new ArrayList<>();

  /** With nodesAlone, what the snapshots say of Python is left out. */
  NodeGrouper(Progress progress, boolean nodesAlone) {
    this.progress = progress;
    this.nodesAlone = nodesAlone;
  }

  /** Nodes that are alike stay apart by their server model, until the cards have been counted. */
  private record Kind(String key, CardCensus.Entry census) {}

  /** The sample is that of the first node by name, so that the order of arrival changes nothing. */
  private final class AlikeNodes {
    final List<String> nodes = new ArrayList<>();
    String sampled = "";
    byte[] sample = new byte[0];
    @Nullable Expected expected;

    void add(NodeAnswer.Printed answer) {
      if (nodes.isEmpty() || HostList.ORDER.compare(answer.node(), sampled) < 0) {
        sampled = answer.node();
        sample = compress(answer.output());
      }
      nodes.add(answer.node());
    }

    AlikeNodes join(AlikeNodes other) {
      if (HostList.ORDER.compare(other.sampled, sampled) < 0) {
        sampled = other.sampled;
        sample = other.sample;
      }
      nodes.addAll(other.nodes);
      return this;
    }

    Snapshot snapshot() {
      try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(sample))) {
        Snapshot snapshot = amongEquals(parse(in.readAllBytes()));
        return expected == null ? snapshot : expecting(snapshot, expected);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** An answer that has been examined, and not yet added. */
  sealed interface Examined {}

  /** The kind of a node with figures is not known until all have answered. */
  private record Read(NodeAnswer.Printed answer, Snapshot snapshot, @Nullable Kind kind)
      implements Examined {}

  private record Refused(NodeAnswer.None answer) implements Examined {}

  /** The costly half of adding an answer. Any thread may do it. */
  Examined examine(NodeAnswer answer) {
    try {
      return switch (answer) {
        case NodeAnswer.None none -> new Refused(none);
        case NodeAnswer.Printed printed -> {
          Snapshot snapshot = parse(printed.output());
          // Even where it must wait, since a snapshot that cannot be judged is refused here.
          Diagnosis diagnosis = snapshot.diagnoseBy(diagnoses::of);
          boolean waits = snapshot.facts().hardware().health().speed() != null;
          yield new Read(printed, snapshot, waits ? null : kind(snapshot, diagnosis));
        }
      };
    } catch (BadInputException e) {
      return new Refused(new NodeAnswer.None(answer.node(), String.valueOf(e.getMessage())));
    } catch (RuntimeException e) {
      // One node's facts must not cost the results of all the others.
      return new Refused(new NodeAnswer.None(answer.node(), "rocvet failed on its snapshot: " + e));
    }
  }

  /** Returns the snapshot, if the answer is one. */
  Optional<Snapshot> add(Examined examined) {
    progress.count(examined instanceof Read);
    return switch (examined) {
      case Read read -> Optional.of(fold(read));
      case Refused refused -> {
        unreachable.add(refused.answer());
        yield Optional.empty();
      }
    };
  }

  /** Forgets what was taken for an unreachable node, and is none of these. */
  void keepOnly(Set<String> nodes) {
    unreachable.removeIf(each -> !nodes.contains(each.node()));
  }

  private static int trouble(NodeGroup group) {
    return group.verdict() != Verdict.OK ? 2 : group.hasWarning() ? 1 : 0;
  }

  /** The result, with each node under the name that the function gives it. */
  Fleet finish(IgnoredCauses ignored, UnaryOperator<String> naming) {
    FleetSpeed speed = foldMeasured(naming);
    return new Fleet(
        groups(ignored, naming),
        unreachable.stream()
            .map(each -> new NodeAnswer.None(naming.apply(each.node()), each.reason()))
            .sorted(Comparator.comparing(NodeAnswer.None::node, HostList.ORDER))
            .toList(),
        speed);
  }

  /** Largest first. */
  private List<NodeGroup> groups(IgnoredCauses ignored, UnaryOperator<String> naming) {
    List<AlikeNodes> all = new ArrayList<>(counted());
    if (all.isEmpty()) {
      return List.of();
    }
    all.sort(
        Comparator.<AlikeNodes>comparingInt(each -> -each.nodes.size())
            .thenComparing(each -> naming.apply(each.sampled), HostList.ORDER));
    List<NodeGroup> groups = judge(all, all.getFirst(), ignored, naming);
    // Among the largest, a sound group is the better measure of the others.
    int best = 0;
    for (int i = 1; i < all.size() && all.get(i).nodes.size() == all.get(0).nodes.size(); i++) {
      best = trouble(groups.get(i)) < trouble(groups.get(best)) ? i : best;
    }
    if (best > 0) {
      groups.clear();
      groups = judge(all, all.get(best), ignored, naming);
    }
    NodeGroup measure = groups.remove(best);
    groups.sort(
        Comparator.<NodeGroup>comparingInt(group -> -group.nodes().size())
            .thenComparing(group -> group.nodes().getFirst(), HostList.ORDER));
    groups.addFirst(measure);
    return List.copyOf(groups);
  }

  /** In their order, each with its differences from the measure. */
  private static List<NodeGroup> judge(
      List<AlikeNodes> all,
      AlikeNodes measure,
      IgnoredCauses ignored,
      UnaryOperator<String> naming) {
    Differences differences = new Differences(measure.snapshot());
    List<NodeGroup> groups = new ArrayList<>();
    Workers.forEach(
        all,
        each -> () -> group(each, ignored, differences, naming),
        (_, group) -> groups.add(group));
    return groups;
  }

  private FleetSpeed foldMeasured(UnaryOperator<String> naming) {
    SortedMap<String, Speed> byNode = new TreeMap<>(HostList.ORDER);
    Workers.forEach(
        measured,
        node -> () -> rate(node.snapshot()),
        (node, rated) -> {
          byNode.put(naming.apply(node.sampled), rated.speed());
          byKind.merge(rated.kind(), node, AlikeNodes::join);
        });
    return new FleetSpeed(byNode);
  }

  private record Rated(Speed speed, Kind kind) {}

  /** Only the causes of health are judged again, as no other reads the fleet's figures. */
  private Rated rate(Snapshot snapshot) {
    return new Rated(
        Objects.requireNonNull(snapshot.facts().hardware().health().speed()),
        kind(snapshot, snapshot.diagnoseBy(diagnoses::of)));
  }

  /** With the fleet's usual figures beside each GPU's own. */
  private Snapshot amongEquals(Snapshot snapshot) {
    Hardware hardware = snapshot.facts().hardware();
    Speed speed = hardware.health().speed();
    if (speed == null) {
      return snapshot;
    }
    List<Speed.OfGpu> gpus =
        speed.gpus().stream().map(gpu -> gpu.inFleet(speeds.usual(hardware, speed, gpu))).toList();
    return snapshot.with(speed.with(gpus).addedTo(snapshot.facts()));
  }

  private static Kind kind(Snapshot snapshot, Diagnosis diagnosis) {
    return new Kind(
        Differences.key(snapshot, diagnosis), CardCensus.Entry.of(snapshot.facts().hardware()));
  }

  /** The groups, of which those with fewer cards than their peers know so. */
  private Collection<AlikeNodes> counted() {
    CardCensus census = new CardCensus();
    byKind.forEach((kind, alike) -> census.add(kind.census(), alike.nodes.size()));
    Map<String, AlikeNodes> groups = new HashMap<>();
    byKind.forEach(
        (kind, alike) -> {
          alike.expected = census.shortOf(kind.census()).orElse(null);
          String lack = alike.expected == null ? "" : " " + alike.expected + kind.census().server();
          groups.merge(kind.key() + lack, alike, AlikeNodes::join);
        });
    return groups.values();
  }

  /** A number that the user gave on the node, and that it falls short of, stands. */
  private static Snapshot expecting(Snapshot snapshot, Expected expected) {
    Hardware hardware = snapshot.facts().hardware();
    Expected own = hardware.health().expected();
    return own != null && own.cards() > hardware.cards().size()
        ? snapshot
        : snapshot.with(
            snapshot.facts().with(hardware.with(hardware.health().expecting(expected))));
  }

  private Snapshot parse(byte[] bytes) {
    Snapshot snapshot = Snapshots.parse(bytes);
    return nodesAlone ? snapshot.ofNodeAlone() : snapshot;
  }

  private Snapshot fold(Read read) {
    Hardware hardware = read.snapshot().facts().hardware();
    Speed speed = hardware.health().speed();
    if (speed == null) {
      byKind
          .computeIfAbsent(Objects.requireNonNull(read.kind()), _ -> new AlikeNodes())
          .add(read.answer());
    } else {
      speeds.add(hardware, speed);
      measured.add(new AlikeNodes());
      measured.getLast().add(read.answer());
    }
    return read.snapshot();
  }

  private static NodeGroup group(
      AlikeNodes alike,
      IgnoredCauses ignored,
      Differences differences,
      UnaryOperator<String> naming) {
    Snapshot snapshot = alike.snapshot();
    Diagnosis diagnosis = snapshot.diagnose(ignored, Scope.MACHINE);
    NodeVerdict nodeVerdict = NodeVerdict.of(diagnosis, snapshot.tested(), ignored);
    boolean whole = ignored.equals(IgnoredCauses.NOTHING);
    return new NodeGroup(
        alike.nodes.stream().map(naming).sorted(HostList.ORDER).toList(),
        outline(snapshot.facts()),
        nodeVerdict.verdict(),
        nodeVerdict.findings(),
        nodeVerdict.unknown(),
        Optional.ofNullable(snapshot.tested()).map(TestRecord::steps).orElse(List.of()),
        differences.to(snapshot, () -> whole ? diagnosis : Differences.diagnose(snapshot)));
  }

  private static String outline(Facts facts) {
    Map<String, Integer> models = facts.hardware().models();
    List<String> parts = new ArrayList<>();
    models.forEach((model, count) -> parts.add(count + " x " + model));
    if (models.isEmpty()) {
      parts.add(facts.hardware().cardsKnown() ? "no AMD GPU" : "GPUs unknown");
    }
    Optional.ofNullable(facts.platform().kernel())
        .ifPresent(kernel -> parts.add("Linux " + kernel));
    facts.torch().ifPresent(torch -> parts.add("torch " + torch.version()));
    return Words.list(parts);
  }

  private static byte[] compress(byte[] bytes) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (Deflater quickly = new Deflater(Deflater.BEST_SPEED);
        OutputStream out = new DeflaterOutputStream(packed, quickly)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
