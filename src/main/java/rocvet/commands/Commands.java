package rocvet.commands;

import java.util.List;
import rocvet.cli.Command;
import rocvet.commands.causes.CausesCommand;
import rocvet.commands.check.CheckCommand;
import rocvet.commands.diff.DiffCommand;
import rocvet.commands.envs.EnvsCommand;
import rocvet.commands.explain.ExplainCommand;
import rocvet.commands.fix.FixCommand;
import rocvet.commands.fleet.FleetCommand;
import rocvet.commands.gpus.GpusCommand;
import rocvet.commands.health.HealthCommand;
import rocvet.commands.install.InstallCommand;
import rocvet.commands.libs.LibsCommand;
import rocvet.commands.libs.LocateCommand;
import rocvet.commands.report.ReportCommand;
import rocvet.commands.run.RunCommand;
import rocvet.commands.scan.ScanCommand;
import rocvet.commands.smi.SmiCommand;
import rocvet.commands.test.TestCommand;
import rocvet.commands.undo.UndoCommand;

/** Every command, in the order of the help. The first is the one that runs when none is named. */
final class Commands {
  static final List<Command> ALL =
      List.of(
          new CheckCommand(),
          new TestCommand(),
          new ExplainCommand(),
          new EnvsCommand(),
          new FixCommand(),
          new InstallCommand(),
          new UndoCommand(),
          new RunCommand(),
          new GpusCommand(),
          new HealthCommand(),
          new SmiCommand(),
          new LibsCommand(),
          new LocateCommand(),
          new ScanCommand(),
          new ReportCommand(),
          new DiffCommand(),
          new FleetCommand(),
          new CausesCommand());

  private Commands() {}
}
