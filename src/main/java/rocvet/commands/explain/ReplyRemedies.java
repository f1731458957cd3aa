package rocvet.commands.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.causes.remedies.Installer;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Hardware;
import rocvet.facts.PythonSetup;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.logs.LogFacts;
import rocvet.runtime.InstallPlan;
import rocvet.runtime.WheelChoice;
import rocvet.runtime.WheelFit;
import rocvet.text.Words;

/** A finding's remedies for a reader who has neither rocvet nor the machine that answers. */
record ReplyRemedies(LogFacts log, List<TargetId> assumed, ReplyPrivacy privacy) {
  static final String COLLECT_ENV = " -m torch.utils.collect_env";
  private static final String TABLE = "logs/reply-remedies.md";
  private static final Pattern COMMAND = Pattern.compile("(?<![\\w/.-])rocvet [a-z]");
  private static final Pattern IN_PROSE =
      Pattern.compile("`rocvet |\\b(?:let|through|[Rr]un) rocvet|rocvet's stand-in");
  private static final Pattern LOCATE = Pattern.compile("rocvet locate (?:.* )?([\\w.+-]+)");
  private static final Pattern BLANK = Pattern.compile("\\{([a-z-]+)}");

  /** The best first; never empty. */
  List<Remedy> of(Finding finding) {
    Catalog cause = Catalog.of(finding);
    if (log.windows()) {
      return List.of(onWindows(cause, finding.remedy()));
    }
    List<Remedy> remedies = new ArrayList<>();
    for (Remedy remedy : finding.remedies()) {
      Remedy plain = byHand(remedy);
      if (serves(plain)) {
        remedies.add(plain);
      } else if (remedies.isEmpty()) {
        remedies.add(general(cause));
      }
    }
    return remedies;
  }

  /** The command whose output says most about a machine that has no rocvet. */
  private String collectEnv() {
    return (log.windows() ? "python" : "python3") + COLLECT_ENV;
  }

  /** One that asks for more of the machine, as its reader can run it. */
  Optional<String> question(String command) {
    if (COMMAND.matcher(command).find() || privacy.isOfThisMachine(command)) {
      return Optional.of(collectEnv());
    }
    return log.windows()
        ? Optional.of(command.replaceFirst("^python3 ", "python "))
            .filter(line -> line.matches("(?:python|powershell) .*"))
        : Optional.of(command);
  }

  /** Whatever else the text holds, such as a Linux machine's snapshot, its log is from Windows. */
  private static Remedy onWindows(Catalog cause, Remedy given) {
    List<Remedy> listed = CausePage.of(cause).windowsRemedies();
    if (listed.isEmpty()) {
      return Remedy.of(
          "The report is from Windows, but this fault belongs to Linux, as in a container or under"
              + " WSL. If the program runs there, please post its log from there.");
    }
    boolean isListed =
        given.commands().isEmpty()
            && listed.stream()
                .anyMatch(each -> given.text().startsWith(each.text().split("\\{", 2)[0]));
    return isListed ? given : listed.getLast();
  }

  private static Remedy byHand(Remedy remedy) {
    boolean throughRocvet = remedy.commands().stream().anyMatch(COMMAND.asPredicate());
    Stream<String> commands =
        (throughRocvet || remedy.commands().isEmpty()) && remedy.automatic()
            ? remedy.actions().stream().map(Action::command)
            : remedy.commands().stream().map(ReplyRemedies::byHand);
    return Remedy.of(remedy.text(), commands.toList());
  }

  private static String byHand(String command) {
    Matcher locate = LOCATE.matcher(command);
    return locate.matches()
        ? "find /opt /usr \"$(python3 -c 'import sys; print(sys.prefix)')\" -name '"
            + locate.group(1)
            + "*' 2>/dev/null"
        : command;
  }

  private boolean serves(Remedy remedy) {
    return !IN_PROSE.matcher(remedy.text()).find()
        && !privacy.isOfThisMachine(remedy.text())
        && remedy.commands().stream()
            .noneMatch(line -> COMMAND.matcher(line).find() || privacy.isOfThisMachine(line));
  }

  private Remedy general(Catalog cause) {
    return CausePage.listedIn(TABLE, cause).stream()
        .flatMap(remedy -> filled(remedy).stream())
        .findFirst()
        .or(
            () ->
                CausePage.of(cause).generalRemedies().stream()
                    .filter(each -> !BLANK.matcher(each.text() + each.commands()).find())
                    .map(ReplyRemedies::byHand)
                    .filter(this::serves)
                    .findFirst())
        .orElseGet(
            () -> Remedy.of("It depends on your set-up. Please post the output of:", collectEnv()));
  }

  /** Empty if it is for a known GPU and the log shows none, or if no build serves that GPU. */
  private Optional<Remedy> filled(Remedy remedy) {
    if (!remedy.commands().contains("{install}")) {
      return Optional.of(remedy);
    }
    List<GfxTarget> targets = targets();
    Facts unknown =
        Facts.ofDevices(Hardware.UNKNOWN, DeviceAccess.UNKNOWN, Variables.of(Map.of()), List.of());
    if (remedy.text().contains("{target}") == targets.isEmpty()
        || !(WheelChoice.forTargets(unknown, targets) instanceof WheelFit.Build fit)) {
      return Optional.empty();
    }
    InstallPlan plan =
        InstallPlan.of(fit, PythonSetup.UNKNOWN, List.of("torchvision", "torchaudio"));
    List<String> commands = new ArrayList<>();
    commands.add(new Installer("python3", false, null).install(plan.arguments(List.of())));
    GfxTarget override = fit.override();
    if (override != null) {
      commands.add(new Action.SetVariable(Variables.OVERRIDE, override.dotted()).command());
    }
    return Optional.of(
        Remedy.of(
            remedy
                .text()
                .replace("{target}", Words.list(targets))
                .replace(
                    "{built-for}", Words.list(fit.build().targets().stream().sorted().toList())),
            commands));
  }

  /** The one GPU that is meant, or none. Under an override, a message names the override's. */
  private List<GfxTarget> targets() {
    List<GfxTarget> targets =
        !assumed.isEmpty()
            ? assumed.stream().flatMap(id -> id.gfx().stream()).toList()
            : log.targets().isEmpty() || log.variables().containsKey(Variables.OVERRIDE)
                ? log.byProduct()
                : log.targets();
    return targets.size() == 1 ? targets : List.of();
  }
}
