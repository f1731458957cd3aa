package rocvet.commands.check;

import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.Recheck;
import rocvet.facts.Hook;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The first screen's lines on the start-up hook. */
final class HookLines {
  private HookLines() {}

  static void write(Screen screen, Diagnosis diagnosis) {
    List<Hook.Entry> needless = Recheck.needless(diagnosis);
    List<Hook.Entry> changeable = Recheck.changeable(diagnosis.facts());
    String fix = new CauseContext(diagnosis.facts(), diagnosis.prediction()).command("fix");
    boolean fixable = diagnosis.facts().origin().image() == null;
    String label = "Fixes";
    for (Hook.Entry entry : diagnosis.facts().variables().hook().entries()) {
      Hook.Setting setting = entry.setting();
      boolean spent =
          needless.contains(entry)
              || (entry.state() == Hook.State.LAPSED
                  && diagnosis.findings().stream()
                      .noneMatch(finding -> finding.id().equals(setting.cause())));
      screen.status(
          label,
          entry.state() == Hook.State.APPLIED && !spent && !entry.outdated()
              ? Mark.GOOD
              : Mark.NEUTRAL,
          describe(entry, spent)
              + (spent && fixable && changeable.contains(entry)
                  ? "; `" + fix + " " + setting.cause() + "` removes it"
                  : ""));
      label = "";
    }
    if (fixable && !Recheck.outdated(diagnosis.facts()).isEmpty()) {
      screen.status(label, Mark.NEUTRAL, "an earlier fix is out of date; `" + fix + "` updates it");
    }
  }

  private static String describe(Hook.Entry entry, boolean spent) {
    Hook.Setting setting = entry.setting();
    Hook.TorchBuild torch = setting.torch();
    Hook.Mask mask = setting.mask();
    boolean smi = setting.scope() == Hook.Scope.PROGRAM;
    if (smi && entry.state() == Hook.State.APPLIED) {
      return "rocvet answers for nvidia-smi in this Python";
    }
    String assignment =
        smi ? "rocvet's nvidia-smi" : Shell.assignment(setting.name(), setting.value());
    return switch (entry.state()) {
      case APPLIED ->
          spent
              ? assignment + " is no longer needed here"
              : "rocvet sets " + assignment + " when Python starts";
      case OVERRULED ->
          assignment + " is not used: " + (smi ? "the real one" : "your own setting") + " wins";
      case ELSEWHERE -> assignment + " is for " + others(setting);
      case OFF -> assignment + " is turned off by ROCVET_HOOK=0";
      case LAPSED ->
          assignment
              + " is not set: it was made for another PyTorch"
              + (torch == null ? "" : " (" + torch.version() + ")");
      case OTHER_GPUS ->
          assignment
              + " is not set with these GPUs"
              + (mask == null ? "" : ": it was made for " + Words.and(mask.visible()));
      case IGNORED -> assignment + " is not set: this Python does not read rocvet's start-up file";
    };
  }

  private static String others(Hook.Setting setting) {
    return switch (setting.scope()) {
      case ANY, FOLDER -> "machines that have that folder";
      case PROGRAM -> "machines that have an AMD GPU and " + setting.value();
      case USER -> "the user with id " + Words.and(setting.terms());
      case KINDS, ORDER -> "machines with " + Words.and(setting.terms());
    };
  }
}
