package rocvet.causes.health;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Health;
import rocvet.facts.Health.Basis;
import rocvet.facts.PciAddress;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.runtime.MissingNodeReason;
import rocvet.text.Words;

public final class GpuMissing implements Cause {
  private static final String REMEDY =
      "An administrator should save the system log, and turn the machine off and on. If the GPU is"
          + " still missing, check its power cables and that it is firmly in its slot, or replace"
          + " it.";
  private static final String KERNEL_LOG = "sudo journalctl -k | grep -iE 'amdgpu|kfd|pcieport'";

  @Override
  public Outcome judge(CauseContext context) {
    Hardware hardware = context.facts().hardware();
    if (context.isAssumed() || !hardware.cardsKnown()) {
      return Outcome.unknown("the GPUs could not be counted");
    }
    List<Finding> findings = new ArrayList<>(withoutNode(context));
    Optional.ofNullable(hardware.health().expected())
        .filter(expected -> hardware.cards().size() < expected.cards())
        .ifPresent(expected -> findings.add(offTheBus(hardware, expected)));
    return Outcome.of(findings, "no GPU is known to be missing");
  }

  /** Where the driver has started no card of several, or is bound to none, its own causes speak. */
  private List<Finding> withoutNode(CauseContext context) {
    Facts facts = context.facts();
    List<Device> lost =
        context.lost(MissingNodeReason.DRIVER_FAILED).stream()
            .flatMap(group -> group.devices().stream())
            .filter(device -> device.gpu().isInstinct())
            .toList();
    boolean none =
        context.prediction().ending(Device.Fate.NO_NODE).size() == facts.hardware().gpus().size();
    if ((none && (lost.size() != 1 || !lost.getFirst().gpu().onAmdgpu()))
        || !facts.hardware().kfd()
        || !facts.driver().blockers().isEmpty()) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    for (Gpu card : facts.hardware().cards()) {
      List<Integer> numbers = facts.hardware().numbersOf(card);
      PciAddress pci = card.pci();
      if (pci != null
          && lost.stream().filter(device -> pci.equals(device.gpu().pci())).count()
              == numbers.size()) {
        findings.add(
            error(Card.name(numbers, pci) + " is there, but did not start")
                .gpus(numbers)
                .effect("No program can use it, so a job that needs every GPU will fail.")
                .seen(card.name() + " is on the PCI bus", card.source())
                .seen("the driver does not list it as ready for computing", Hardware.NODES)
                .fix(Remedy.of(REMEDY, KERNEL_LOG)));
      }
    }
    return findings;
  }

  private Finding offTheBus(Hardware hardware, Health.Expected expected) {
    int found = hardware.cards().size();
    String count = Words.count(expected.cards(), "GPU");
    boolean sure = expected.basis() != Basis.SAME_GPUS;
    Finding.Builder finding =
        finding(sure ? Severity.ERROR : Severity.WARNING, "this node has " + found + " of " + count)
            .effect(
                (sure ? "" : "Its server model is not known, so this number may be normal for it. ")
                    + "A job that needs every GPU will fail.")
            .seen(
                Words.count(found, "card")
                    + " on the PCI bus"
                    + (hardware.gpus().size() > found ? ", not counting partitions" : ""),
                "/sys/bus/pci/devices");
    switch (expected.basis()) {
      case USER -> finding.seen("there should be " + count, "--expect-gpus");
      case SAME_MODEL ->
          finding.seen(
              "most nodes of the model "
                  + Objects.requireNonNullElse(hardware.health().server(), "of this one")
                  + " have "
                  + count,
              "/sys/class/dmi/id/product_name");
      case SAME_GPUS -> finding.seen("most nodes with such GPUs have " + count, "rocvet fleet");
    }
    return finding.fix(Remedy.of(REMEDY, KERNEL_LOG));
  }
}
