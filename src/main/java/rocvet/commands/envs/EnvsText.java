package rocvet.commands.envs;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rocvet.causes.CauseContext;
import rocvet.commands.envs.JudgedEnvironment.Standing;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Gpu;
import rocvet.findings.Finding;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.Table;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The screen of {@code rocvet envs}. */
record EnvsText(Screen screen, Facts machine) {

  void write(List<JudgedEnvironment> all, List<Gap> ofTheSearch) {
    screen.status("GPU", Mark.NEUTRAL, gpus());
    if (!all.isEmpty()) {
      screen.end();
      table(all);
    }
    List<Gap> unknown = new ArrayList<>(ofTheSearch);
    for (JudgedEnvironment each : all) {
      each.unknown().stream().filter(Gap::decisive).limit(1).forEach(unknown::add);
    }
    new FindingsText(screen).unknown(unknown.stream().distinct().toList());
    screen.end();
    if (all.stream().anyMatch(JudgedEnvironment::usual)) {
      screen.line("* is the one that rocvet takes here, unless you add --python.");
    }
    nextStep(all);
  }

  private String gpus() {
    if (!machine.assumed().isEmpty()) {
      return Words.and(machine.assumed())
          + ", assumed ("
          + Objects.toString(machine.origin().site(), "--gfx")
          + ")";
    }
    List<String> names = machine.hardware().gpus().stream().map(Gpu::model).distinct().toList();
    return names.isEmpty()
        ? "no AMD GPU was found here; to judge for one, add an option such as --gfx gfx90a"
        : Words.and(names);
  }

  private void table(List<JudgedEnvironment> all) {
    Table<JudgedEnvironment> table =
        new Table<>(all)
            .left("NAME", each -> each.name() + (each.usual() ? " *" : ""))
            .left("KIND", JudgedEnvironment::kind)
            .left("TORCH", EnvsText::torch)
            .left("ON THIS GPU", EnvsText::verdict);
    screen.bold("  " + table.header() + "FOLDER").end();
    for (JudgedEnvironment each : all) {
      screen
          .mark(mark(each))
          .text(" " + table.row(each))
          .painted(Mark.NEUTRAL, screen.style().abbreviate(each.path().toString()))
          .end();
    }
  }

  private static String torch(JudgedEnvironment each) {
    return each.torch() != null
        ? each.torch().version()
        : each.standing() == Standing.NO_TORCH ? "none" : "unknown";
  }

  private static String verdict(JudgedEnvironment each) {
    String cause = each.worst().map(Finding::id).orElse("");
    return switch (each.standing()) {
      case WORKS -> "should work";
      case WARNED -> "may fail: " + cause;
      case FIXABLE -> "fixable: " + cause;
      case BROKEN, NOT_ROCM -> cause.isEmpty() ? "unknown" : "will fail: " + cause;
      case UNSURE, UNREAD -> "unknown";
      case NO_TORCH -> "no torch";
    };
  }

  private static Mark mark(JudgedEnvironment each) {
    return switch (each.standing()) {
      case WORKS -> Mark.GOOD;
      case WARNED -> Mark.DOUBTFUL;
      case FIXABLE, BROKEN, NOT_ROCM -> Mark.BAD;
      case UNSURE, UNREAD -> Mark.UNKNOWN;
      case NO_TORCH -> Mark.NEUTRAL;
    };
  }

  private void nextStep(List<JudgedEnvironment> all) {
    String gfx = CauseContext.of(machine).gfxOption();
    if (all.isEmpty()) {
      step(
          "No Python environment was found. If you have one, name its folder:",
          "check --python FOLDER" + gfx);
      return;
    }
    JudgedEnvironment best = all.getFirst();
    String name = best.name();
    String options = (best.usual() ? "" : " --python " + Shell.quote(best.path())) + gfx;
    switch (best.standing()) {
      case WORKS ->
          step(
              "PyTorch should work in "
                  + name
                  + ". To prove it"
                  + (gfx.isEmpty() ? ":" : ", on a machine with that GPU:"),
              "test --python " + Shell.quote(best.path()));
      case FIXABLE -> step("None works yet, but rocvet can fix " + name + ":", "fix" + options);
      case WARNED, UNSURE, BROKEN, NOT_ROCM ->
          step("The nearest to working is " + name + ". To see what it needs:", "check" + options);
      case UNREAD, NO_TORCH -> step("No torch was found. To see how to install it:", "check" + gfx);
    }
  }

  private void step(String text, String command) {
    screen.paragraph("", text);
    screen.text("    ").bold("rocvet " + command).end();
  }
}
