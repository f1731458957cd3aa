package rocvet.causes.workload;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Torch;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.text.Words;

public final class MiopenCacheUnwritable implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    if (facts.stack().isEmpty()) {
      return context.withoutRocmTorch();
    }
    List<Torch.CacheFolder> closed =
        facts.torch().orElseThrow().miopen().stream()
            .filter(folder -> folder.obstacle() != null)
            .filter(
                folder ->
                    facts
                        .variables()
                        .nonEmpty(folder.variable())
                        .equals(Optional.ofNullable(folder.setTo())))
            .toList();
    if (closed.isEmpty()) {
      return Outcome.absent("MIOpen's folders can be written");
    }
    Finding.Builder finding =
        warning("ROCm's convolution library (MIOpen) cannot write to its folders")
            .effect(
                "The first convolution will fail with miopenStatusInternalError or a file system"
                    + " error.");
    closed.forEach(
        folder ->
            finding.seen(
                folder.path() + " cannot be written", Objects.requireNonNull(folder.obstacle())));
    return Outcome.present(finding.fix(remedy(context, closed)));
  }

  /** The survey has looked for a folder that can be written, and lists it under each variable. */
  private static Remedy remedy(CauseContext context, List<Torch.CacheFolder> closed) {
    List<String> names = closed.stream().map(Torch.CacheFolder::variable).distinct().toList();
    Map<String, Action> actions = new LinkedHashMap<>();
    for (Torch.CacheFolder spare : context.facts().torch().orElseThrow().miopen()) {
      String name = spare.variable();
      if (spare.obstacle() == null
          && spare.setTo() != null
          && (names.contains(name) || name.equals("TMPDIR"))) {
        actions.putIfAbsent(name, new Action.SetVariable(name, spare.setTo()));
      }
    }
    String lasting = context.whereSet(names.getFirst());
    return actions.keySet().containsAll(names)
        ? Remedy.doing(
            "Give it a folder that you can write to." + lasting, List.copyOf(actions.values()))
        : Remedy.of(
            "You cannot write to any of the usual folders. Find or mount one that you can write to,"
                + " and set "
                + Words.and(Stream.concat(names.stream(), Stream.of("TMPDIR")).toList())
                + " to it."
                + lasting);
  }
}
