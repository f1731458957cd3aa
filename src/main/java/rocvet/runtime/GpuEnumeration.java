package rocvet.runtime;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeviceAccess;
import rocvet.facts.DeviceAccess.State;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.runtime.Device.Fate;
import rocvet.runtime.Prediction.Blocker;
import rocvet.tables.Chip;

/** Follows the GPUs through libhsakmt, ROCr and HIP, as those libraries do at start-up. */
final class GpuEnumeration {
  private final Facts facts;
  private final Optional<Version> runtime;
  private final List<Device> devices = new ArrayList<>();
  private final Set<Blocker> blockers = EnumSet.noneOf(Blocker.class);

  GpuEnumeration(Facts facts) {
    this.facts = facts;
    this.runtime = facts.runtime();
  }

  Prediction run() {
    boolean real = facts.assumed().isEmpty();
    if (real) {
      openNodes();
    } else {
      facts.assumed().forEach(id -> add(null, Gpu.assumed(id), null));
    }
    // Visibility variables count this machine's GPUs, and say nothing of assumed ones.
    Variables variables = real ? facts.variables() : Variables.of(Map.of());

    List<Integer> nodes =
        IntStream.range(0, devices.size())
            .filter(i -> devices.get(i).fate() == Fate.VISIBLE)
            .boxed()
            .toList();
    nodes.forEach(place -> construct(devices.get(place)));
    MaskSelection rocr = MaskSelection.byRocr(variables, uuids(nodes)).orElse(null);
    List<Integer> agents = new ArrayList<>(rocr == null ? nodes : pick(nodes, rocr));
    if (rocr != null && rocr.fatal()) {
      blockers.add(Blocker.MALFORMED_ROCR_LIST);
    }
    for (int place : nodes) {
      Device device = devices.get(place);
      if (!agents.contains(place)) {
        devices.set(place, device.ending(Fate.HIDDEN_BY_ROCR));
      } else if (!isInRegistry(device)) {
        devices.set(place, device.ending(Fate.UNKNOWN_TARGET));
        agents.remove(Integer.valueOf(place));
      }
    }

    MaskSelection hip = MaskSelection.byHip(variables, uuids(agents), runtime).orElse(null);
    List<Integer> visible = hip == null ? agents : pick(agents, hip);
    for (int i = 0; i < agents.size(); i++) {
      int place = agents.get(i);
      devices.set(place, devices.get(place).reachingHip(i, visible.indexOf(place)));
    }
    return new Prediction(
        List.copyOf(devices), blockers.stream().findFirst().orElse(null), rocr, hip);
  }

  /**
   * libhsakmt drops a node whose render device is absent or withheld, and fails on a closed one.
   */
  private void openNodes() {
    DeviceAccess access = facts.access();
    if (access.kfd() != null && !access.kfdIs(State.OPEN)) {
      blockers.add(Blocker.KFD_CLOSED);
    }
    List<Gpu> gpus = facts.hardware().gpus();
    int opened = 0;
    for (int number = 0; number < gpus.size(); number++) {
      Gpu gpu = gpus.get(number);
      Gpu.Node node = gpu.node();
      // A container that was given nothing is judged as it would be if it were given everything.
      State state =
          access.kfdIs(State.MISSING)
              ? State.OPEN
              : access.renderNode(gpu).map(DeviceAccess.Node::state).orElse(State.OPEN);
      if (node == null || Objects.equals(node.renderMinor(), 0)) {
        boolean withheld =
            node == null && gpu.onAmdgpu() && !facts.hardware().withheldNodes().isEmpty();
        devices.add(lost(number, gpu, withheld ? Fate.WITHHELD : Fate.NO_NODE));
      } else if (state == State.MISSING || state == State.BLOCKED) {
        devices.add(lost(number, gpu, Fate.WITHHELD));
      } else {
        if (state != State.OPEN) {
          blockers.add(Blocker.RENDER_NODE_CLOSED);
        }
        long cpus = facts.hardware().cpuNodes().stream().filter(cpu -> cpu < node.index()).count();
        add(number, gpu, (int) cpus + opened++);
      }
    }
  }

  private void add(@Nullable Integer number, Gpu gpu, @Nullable Integer nodeNumber) {
    GfxOverride override = GfxOverride.forNode(facts.variables(), nodeNumber, runtime).orElse(null);
    devices.add(new Device(number, gpu, Fate.VISIBLE, nodeNumber, override, null, null));
  }

  private static Device lost(int number, Gpu gpu, Fate fate) {
    return new Device(number, gpu, fate, null, null, null, null);
  }

  /** Every node that was opened is set up, whether or not a variable hides it later. */
  private void construct(Device device) {
    GfxOverride override = device.override();
    if (override != null && override.isMalformed() && !override.mayBeIgnored(runtime)) {
      blockers.add(Blocker.MALFORMED_OVERRIDE);
    }
    if (device.realTarget().filter(target -> target.major() < 9).isPresent()
        && Prediction.failsOnOldGpus(runtime)) {
      blockers.add(Blocker.OLD_GPU_PRESENT);
    }
  }

  private boolean isInRegistry(Device device) {
    GfxTarget target = device.target().orElse(null);
    if (target == null) {
      return true;
    }
    Chip chip = Chip.of(target).orElse(null);
    if (chip != null) {
      // The chips that were dropped are early steppings, which only an override names today.
      Version droppedIn = device.isOverridden() ? chip.droppedIn() : null;
      return !Chip.isTooNewFor(target, runtime)
          && (droppedIn == null || runtime.map(release -> release.before(droppedIn)).orElse(true));
    }
    // A real GPU may be newer than the table. An override's target is real if torch has code for
    // it.
    return !device.isOverridden()
        || facts
            .kernels()
            .filter(code -> code.unitsWith(id -> id.gfx().equals(Optional.of(target))) > 0)
            .isPresent();
  }

  private List<String> uuids(List<Integer> places) {
    return places.stream().map(place -> devices.get(place).uuid()).toList();
  }

  private static List<Integer> pick(List<Integer> places, MaskSelection selection) {
    return selection.picked().stream().map(places::get).toList();
  }
}
