package rocvet.causes.kernels;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.KnownBadSettings;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Torch;
import rocvet.findings.Action;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.BuildMatch;
import rocvet.runtime.Device;
import rocvet.runtime.MachineMatch;
import rocvet.tables.KnownBad;

public final class BuildKnownBad implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Torch torch = context.facts().python().torch();
    if (torch == null || torch.stack() == null || !context.hasGpu()) {
      return context.hasGpu()
          ? context.withoutRocmTorch()
          : Outcome.unknown("the GPU is not known");
    }
    Facts facts = context.facts();
    List<Device> devices = context.inUse();
    List<GfxTarget> targets = devices.stream().flatMap(gpu -> gpu.realTarget().stream()).toList();
    // Rows with one summary are one fault, and the table has the worst first.
    Map<String, Finding> findings = new LinkedHashMap<>();
    for (KnownBad row : new MachineMatch(facts, targets).rows(BuildMatch.of(facts, torch))) {
      if (row.cause().equals(id())) {
        List<Device> hit =
            devices.stream()
                .filter(
                    gpu -> new MachineMatch(facts, gpu.realTarget().stream().toList()).holds(row))
                .toList();
        findings.computeIfAbsent(row.summary(), _ -> describe(context, torch, row, hit));
      }
    }
    return Outcome.of(List.copyOf(findings.values()), "no known bug applies to this machine");
  }

  private Finding describe(CauseContext context, Torch torch, KnownBad row, List<Device> hit) {
    Finding.Builder finding =
        finding(row.warns() ? Severity.WARNING : Severity.NOTE, row.summary())
            .effect(row.effect())
            .gpus(new GpuGroup(hit).numbers());
    if (row.dependsOnBuild()) {
      finding.seen("torch is " + torch.version(), torch.versionFile());
    }
    for (KnownBad.Condition condition : row.conditions()) {
      finding.seen(evidence(context, condition, hit));
    }
    return finding.seenAbout("reported in", row.sources()).fix(remedy(context, row));
  }

  private static List<Evidence> evidence(
      CauseContext context, KnownBad.Condition condition, List<Device> hit) {
    Facts facts = context.facts();
    return switch (condition) {
      case KnownBad.OnGpu _ -> GpuGroup.alike(hit).stream().map(GpuGroup::identity).toList();
      case KnownBad.Has has ->
          MachineMatch.trigger(facts.variables(), has).map(context::setting).stream().toList();
      case KnownBad.IsSet is when is.set() -> List.of(context.setting(is.variable()));
      case KnownBad.Installed installed ->
          facts.python().installed(installed.names()).stream()
              .map(
                  own ->
                      new Evidence(
                          own.name() + " " + own.version() + " is installed", own.metadata()))
              .toList();
      case KnownBad.LinuxIn _, KnownBad.KernelIs _, KnownBad.OnWsl _ ->
          List.of(context.linuxVersion());
      default -> List.of();
    };
  }

  private static Remedy remedy(CauseContext context, KnownBad row) {
    List<Action> actions = KnownBadSettings.of(context.variables(), row);
    if (!actions.isEmpty()) {
      String where =
          row.conditions().stream()
              .flatMap(
                  term ->
                      term instanceof KnownBad.Has has ? has.variables().stream() : Stream.empty())
              .map(context::whereSet)
              .collect(Collectors.joining());
      return Remedy.doing(row.wayOut() + where, actions);
    }
    return row.condemns() && row.dependsOnBuild()
        ? Reinstall.forGpus(context)
        : Remedy.of(row.wayOut());
  }
}
