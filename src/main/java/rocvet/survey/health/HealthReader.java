package rocvet.survey.health;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.Errors;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.CardHealth.Readings;
import rocvet.facts.CardHealth.Unread;
import rocvet.facts.CardHealth.Xgmi;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Health;
import rocvet.facts.PciAddress;
import rocvet.host.Host;
import rocvet.survey.files.Sysfs;
import rocvet.survey.health.TimedReads.Read;
import rocvet.tables.GpuProduct;

/** Reads how each card is doing. */
public final class HealthReader {
  /** The states of runtime power management in which a read wakes nothing. */
  private static final List<String> AWAKE = List.of("active", "unsupported", "error");

  private static final List<String> ASLEEP = List.of("suspended", "suspending", "resuming");

  private final Host host;
  private final Hardware hardware;
  private final boolean virtual;
  private final TimedReads reads;
  private final XgmiReader xgmi;

  private HealthReader(Host host, Hardware hardware, boolean virtual) {
    this.host = host;
    this.hardware = hardware;
    this.virtual = virtual;
    reads = new TimedReads(host);
    xgmi = new XgmiReader(host);
  }

  /** The same GPUs, with their health. */
  public static Hardware read(Host host, Hardware hardware) {
    return prepare(host, hardware).get();
  }

  /** Reads only what the kernel has at hand. The result asks the firmware, under its own limit. */
  public static Supplier<Hardware> prepare(Host host, Hardware hardware) {
    if (hardware.gpus().isEmpty()) {
      return () -> hardware;
    }
    ServerReader server = new ServerReader(host);
    boolean virtual = server.isVirtual();
    String model = virtual ? null : server.model();
    Supplier<List<CardHealth>> cards = new HealthReader(host, hardware, virtual).cards();
    return () -> hardware.with(new Health(cards.get(), model, false, false, null, null));
  }

  private Supplier<List<CardHealth>> cards() {
    List<Supplier<CardHealth>> started = new ArrayList<>();
    for (Gpu gpu : hardware.cards()) {
      if (gpu.pci() != null && gpu.onAmdgpu()) {
        started.add(start(gpu, gpu.pci()));
      }
    }
    return () -> {
      reads.run();
      return started.stream().map(Supplier::get).toList();
    };
  }

  /** The result is for after the reads have run. */
  private Supplier<CardHealth> start(Gpu gpu, PciAddress pci) {
    Path card = pci.folder();
    boolean real = !virtual && !isVirtualFunction(gpu, card);
    Integer hive = real && gpu.isInstinct() ? xgmi.hive(gpu) : null;
    boolean display = !gpu.isInstinct() && hasDisplay(card);
    CardFiles power = new CardFiles(host);
    String state =
        power.parsed(
            card.resolve("power/runtime_status"),
            true,
            text -> AWAKE.contains(text) || ASLEEP.contains(text) ? text : null);
    boolean asleep = state != null && ASLEEP.contains(state);
    if (asleep || !power.unread().isEmpty()) {
      return () ->
          new CardHealth(
              pci,
              asleep,
              Errors.UNKNOWN,
              Pcie.UNKNOWN,
              Readings.UNKNOWN,
              new Xgmi(hive, null),
              display,
              null,
              power.unread());
    }
    boolean inSlot = real && !gpu.isIntegrated() && !xgmi.joinsCpu(gpu, hardware);
    Read<Errors> errors = reads.add(files -> RasReader.read(files, card));
    Read<Pcie> pcie = reads.add(files -> PcieReader.read(files, pci, inSlot));
    Read<Readings> readings = reads.add(files -> SensorReader.read(files, card));
    Read<Xgmi> links =
        real && gpu.isOnBaseboard()
            ? reads.add(files -> new Xgmi(hive, XgmiReader.linksUp(files, card)))
            : null;
    return () -> {
      List<Unread> unread = new ArrayList<>();
      Xgmi hiveAlone = new Xgmi(hive, null);
      return new CardHealth(
          pci,
          false,
          errors.orElse(Errors.UNKNOWN, unread),
          pcie.orElse(Pcie.UNKNOWN, unread),
          readings.orElse(Readings.UNKNOWN, unread),
          links == null ? hiveAlone : links.orElse(hiveAlone, unread),
          display,
          null,
          List.copyOf(unread));
    };
  }

  private boolean isVirtualFunction(Gpu gpu, Path card) {
    return gpu.isInstinct()
        && (host.isLink(card.resolve("physfn"))
            || Sysfs.number(host, card.resolve("device"))
                .flatMap(id -> GpuProduct.of(id.intValue(), null))
                .map(GpuProduct::name)
                .orElse(gpu.name())
                .endsWith(" VF"));
  }

  /** A connector's status is the kernel's last word on it, and reading that probes nothing. */
  private boolean hasDisplay(Path card) {
    return host.children(
            host.children(card.resolve("drm"), name -> name.startsWith("card")),
            name -> name.startsWith("card"))
        .anyMatch(
            connector -> host.value(connector.resolve("status")).equals(Optional.of("connected")));
  }
}
