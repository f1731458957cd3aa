package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.NoGpuMask;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.MaskSelection;
import rocvet.runtime.Prediction;
import rocvet.runtime.TorchMaskParser;
import rocvet.text.Shell;
import rocvet.text.Words;

public final class VisibleDevicesConflict implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    Prediction prediction = context.prediction();
    Variables variables = context.variables();
    List<MaskSelection> selections = prediction.masks();
    if (selections.isEmpty() || selections.getFirst().offered() == 0) {
      return Outcome.absent("no *_VISIBLE_DEVICES variable hides a GPU");
    }
    if (!facts.hardware().nodesKnown()) {
      return Outcome.unknown("the order of the GPUs is not known");
    }
    for (MaskSelection selection : selections) {
      if (selection.fatal() || (selection.picked().isEmpty() && selection.offered() > 0)) {
        String effect =
            selection.fatal()
                ? " ROCm will fail to start, or crash."
                : " torch.cuda.is_available() will be False.";
        Finding.Builder finding = error(selection.variable() + " hides every GPU");
        return report(
            context, selection.variable(), finding.effect(explain(context, selection) + effect));
      }
    }
    Optional<TorchMaskParser.Objection> objection =
        facts
            .torch()
            .filter(torch -> torch.stack() != null)
            .flatMap(Torch::release)
            .flatMap(release -> TorchMaskParser.objection(release, variables));
    if (objection.isPresent() && !prediction.visible().isEmpty()) {
      TorchMaskParser.Objection found = objection.get();
      Finding.Builder finding = error(found.variable() + " " + found.problem());
      return report(context, found.variable(), finding.effect(found.effect()));
    }
    for (MaskSelection selection : selections) {
      if (selection.stoppedAt() != null && selection.offered() > 0) {
        // A list that names more GPUs than there are, and gets them all, loses nothing.
        Severity severity =
            selection.picked().size() == selection.offered() ? Severity.NOTE : Severity.WARNING;
        String effect =
            " PyTorch will see " + Words.count(prediction.visible().size(), "GPU") + ".";
        Finding.Builder finding =
            finding(severity, "ROCm reads only a part of " + selection.variable());
        return report(
            context, selection.variable(), finding.effect(explain(context, selection) + effect));
      }
    }
    if (variables.has(Variables.HIP_VISIBLE)
        && variables.has(Variables.CUDA_VISIBLE)
        && !variables.get(Variables.HIP_VISIBLE).equals(variables.get(Variables.CUDA_VISIBLE))) {
      return report(
          context,
          Variables.CUDA_VISIBLE,
          note("CUDA_VISIBLE_DEVICES is ignored, because HIP_VISIBLE_DEVICES is set")
              .effect(
                  "A launcher that gives each process its GPU through CUDA_VISIBLE_DEVICES will"
                      + " have no effect."));
    }
    return Outcome.absent("the *_VISIBLE_DEVICES variables agree, and do not hide every GPU");
  }

  private static String explain(CauseContext context, MaskSelection selection) {
    String entry = selection.stoppedAt();
    if (entry == null || entry.isBlank()) {
      return selection.value().isBlank()
          ? "An empty value means \"no GPU\"."
          : "It has an empty entry.";
    }
    if (NoGpuMask.is(context.variables(), selection.variable())) {
      return Shell.quote(entry) + " means \"no GPU\".";
    }
    boolean stacked =
        !selection.variable().equals(Variables.ROCR_VISIBLE) && context.prediction().rocr() != null;
    String range =
        selection.offered() == 1
            ? "only 0 is valid"
            : "0 to " + (selection.offered() - 1) + " are valid, each once";
    return (stacked
            ? "The two lists apply one after the other. ROCR_VISIBLE_DEVICES chooses first, and its"
                + " GPUs are then numbered from 0 again. "
            : "")
        + "ROCm stops reading the list at "
        + Shell.quote(entry)
        + ": "
        + range
        + ".";
  }

  private static Outcome report(CauseContext context, String culprit, Finding.Builder finding) {
    List<String> set = NoGpuMask.NAMES.stream().filter(context.variables()::has).toList();
    set.forEach(name -> finding.seen(context.setting(name)));
    return Outcome.present(finding.variable(culprit).fix(remedies(context, culprit, set)));
  }

  private static List<Remedy> remedies(CauseContext context, String culprit, List<String> set) {
    Facts facts = context.facts();
    String lasting = context.whereSet(culprit);
    boolean rocr = culprit.equals(Variables.ROCR_VISIBLE);
    // In a job, lifting the last limit would hand it other jobs' GPUs.
    boolean limited =
        facts.platform().slurmJob() == null
            || !facts.hardware().withheldNodes().isEmpty()
            || (!rocr && set.contains(Variables.ROCR_VISIBLE));
    List<Remedy> remedies = new ArrayList<>();
    MaskSelection selection = rocr ? context.prediction().rocr() : context.prediction().hip();
    int offered = selection == null ? 0 : selection.offered();
    String value = context.variables().get(culprit).orElse("");
    String valid =
        rocr
            ? validEntries(value, offered)
            : renumbered(context.variables(), value).orElseGet(() -> validEntries(value, offered));
    if (!valid.isEmpty() && !context.variables().is(culprit, valid)) {
      remedies.add(
          context.setVariable(
              "List only GPUs that exist, each once and with no spaces.", culprit, valid));
    }
    List<String> removed =
        rocr
            ? List.of(culprit)
            : set.stream().filter(name -> !name.equals(Variables.ROCR_VISIBLE)).toList();
    if (limited || (!rocr && removed.size() > 1)) {
      String text =
          !rocr && set.contains(Variables.ROCR_VISIBLE)
              ? "Use only ROCR_VISIBLE_DEVICES."
              : NoGpuMask.is(context.variables(), culprit)
                  ? "If you want a GPU, remove it."
                  : "Remove it.";
      remedies.add(context.unsetVariable(text, culprit));
      if (limited && removed.size() > 1) {
        remedies.add(
            Remedy.doing(text + lasting, removed.stream().map(Action.UnsetVariable::new).toList()));
      }
    }
    if (remedies.isEmpty()) {
      remedies.add(
          Remedy.of(
              "In a job, do not change these variables. Slurm sets them when you ask it for GPUs."
                  + lasting,
              "srun --gres=gpu:1 --pty bash"));
    }
    return remedies;
  }

  /**
   * A list of ROCR's own entries was meant in ROCR's numbering, and must not lose any of them. The
   * result is blank if it names them all, since no list is then needed.
   */
  private static Optional<String> renumbered(Variables variables, String value) {
    List<String> left = List.of(variables.get(Variables.ROCR_VISIBLE).orElse("-").split(",", -1));
    List<String> named = List.of(value.split(",", -1));
    if (!left.containsAll(named)) {
      return Optional.empty();
    }
    return Optional.of(
        named.containsAll(left)
            ? ""
            : named.stream()
                .distinct()
                .map(entry -> Integer.toString(left.indexOf(entry)))
                .collect(Collectors.joining(",")));
  }

  private static String validEntries(String value, int offered) {
    return Stream.of(value.split("[^0-9A-Za-z-]+", -1))
        .filter(entry -> entry.matches("[0-9]{1,4}") && Integer.parseInt(entry) < offered)
        .map(entry -> Integer.toString(Integer.parseInt(entry)))
        .distinct()
        .collect(Collectors.joining(","));
  }
}
