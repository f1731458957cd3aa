package rocvet.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.Release;
import rocvet.cli.Terminal;
import rocvet.commands.run.RunCommand;
import rocvet.commands.smi.SmiCommand;
import rocvet.host.Host;
import rocvet.text.BadInputException;
import rocvet.text.NotUtf8Exception;
import rocvet.text.Typos;

/** Parses a command line and runs its command. Only that command's options are built, for speed. */
public final class Dispatcher {
  private Dispatcher() {}

  public static int run(Terminal terminal, List<String> arguments) {
    List<String> rest = new ArrayList<>(arguments);
    boolean help = !rest.isEmpty() && rest.getFirst().equals("help");
    if (help) {
      rest.removeFirst();
      rest.add("--help");
    }
    Optional<Command> named = takeCommand(rest);
    Command command = named.orElse(Commands.ALL.getFirst());
    if (command instanceof SmiCommand && SmiCommand.answers(rest)) {
      return SmiCommand.answer(terminal, rest);
    }
    int status;
    try {
      status = execute(terminal, command, named.isEmpty(), rest);
    } catch (BadInputException e) {
      terminal.complain(String.valueOf(e.getMessage()));
      status = command.failureStatus();
    } catch (ParameterException e) {
      terminal.complain(
          e.getMessage()
              + Typos.didYouMean(
                  Suggestions.arguments(e, rest, named.isEmpty()),
                  "see `rocvet " + command.name() + " --help`"));
      status = command.failureStatus();
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      terminal.reportBug(e, arguments.contains("--debug"));
      status = command.failureStatus();
    }
    if (terminal.lostOutput()) {
      status = command.failureStatus();
    }
    terminal.err().flush();
    return status;
  }

  /** The exit status with which that command line fails. */
  public static int failureStatus(List<String> arguments) {
    return takeCommand(new ArrayList<>(arguments)).orElse(Commands.ALL.getFirst()).failureStatus();
  }

  /** The options of a command, as picocli knows them. */
  static CommandSpec spec(Command command) {
    CommandSpec spec = CommandSpec.create().name(command.name());
    spec.usageMessage()
        .description(command.summary())
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .longOptionsMaxWidth(24)
        .width(100);
    // An argument that starts with @ is the user's text, not a file of more arguments.
    spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true).trimQuotes(false);
    Options options = new Options(spec);
    command.declare(options);
    options.flag("Show a stack trace if rocvet itself fails.", "--debug");
    spec.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Print rocvet's version.")
            .build());
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Print this help.").build());
    return spec;
  }

  /** Removes the command's name, which flags that take no value may precede. */
  private static Optional<Command> takeCommand(List<String> arguments) {
    int at = 0;
    while (at < arguments.size()
        && List.of("-v", "--verbose", "--debug", "--json", "--strict")
            .contains(arguments.get(at))) {
      at++;
    }
    String word = at < arguments.size() ? arguments.get(at) : "";
    Optional<Command> command =
        Commands.ALL.stream().filter(known -> known.name().equals(word)).findFirst();
    if (command.isPresent()) {
      arguments.remove(at);
    }
    return command;
  }

  private static int execute(
      Terminal terminal, Command command, boolean unnamed, List<String> arguments) {
    if (unnamed && !arguments.isEmpty() && !arguments.getFirst().startsWith("-")) {
      throw noCommand(terminal.host(), arguments.getFirst());
    }
    CommandLine parser =
        new CommandLine(spec(command).name("rocvet" + (unnamed ? "" : " " + command.name())));
    ParseResult parsed = parser.parseArgs(arguments.toArray(String[]::new));
    if (parsed.isVersionHelpRequested()) {
      terminal.screen().line("rocvet " + Release.version());
    } else if (parsed.isUsageHelpRequested() && unnamed) {
      Overview.print(terminal.screen());
    } else if (parsed.isUsageHelpRequested()) {
      terminal.out().print(parser.getUsageMessage(CommandLine.Help.Ansi.OFF));
    } else {
      countParameters(parser);
      Invocation call = new Invocation(parsed, terminal);
      if (unnamed) {
        requireCommandFirst(terminal.host(), call.parameters());
      }
      if (!(command instanceof RunCommand)) {
        refuseLongDashes(terminal.host(), parser, call.parameters());
      }
      // The words of run's command are not rocvet's to open.
      requireUtf8(
          terminal.host(),
          command instanceof RunCommand ? call.value("--python").stream().toList() : arguments);
      return command.run(call);
    }
    return Command.OK;
  }

  private static BadInputException noCommand(Host host, String typed) {
    List<String> guesses = Suggestions.commands(typed);
    if (guesses.isEmpty() && host.exists(host.absolute(typed))) {
      guesses = Suggestions.forFile(typed);
    }
    return new BadInputException(
        "no command is called '" + typed + "'" + Typos.didYouMean(guesses, "see `rocvet --help`"));
  }

  /** In `rocvet --gfx gfx90a fix`, the last word would be taken for a script to check. */
  private static void requireCommandFirst(Host host, List<String> parameters) {
    List<String> guesses = Suggestions.commandFirst(parameters);
    if (!guesses.isEmpty() && !host.isFile(host.absolute(parameters.getFirst()))) {
      throw new BadInputException("the command must come first" + Typos.didYouMean(guesses, ""));
    }
  }

  /** A blog or a word processor makes one long dash of an option's two, so it looks like a file. */
  private static void refuseLongDashes(Host host, CommandLine parser, List<String> parameters) {
    for (String word : parameters) {
      if ((word.startsWith("–") || word.startsWith("—")) && !host.exists(host.absolute(word))) {
        throw new BadInputException(
            "'"
                + word
                + "' starts with a long dash"
                + Typos.didYouMean(Suggestions.options(parser, word), "an option starts with --"));
      }
    }
  }

  private static void requireUtf8(Host host, List<String> words) {
    for (String word : words) {
      if (NotUtf8Exception.affects(word)
          && !host.exists(host.absolute(word.replaceFirst("^--[a-z-]+=", "")))) {
        throw new NotUtf8Exception(word);
      }
    }
  }

  /** picocli applies a list's arity to each helping of values, and not to their total. */
  private static void countParameters(CommandLine parser) {
    for (PositionalParamSpec wanted : parser.getCommandSpec().positionalParameters()) {
      int given = wanted.originalStringValues().size();
      if (given < wanted.arity().min()) {
        throw new ParameterException(parser, "a " + wanted.paramLabel() + " is needed");
      }
      if (given > wanted.arity().max()) {
        throw new ParameterException(
            parser,
            "it takes at most "
                + wanted.arity().max()
                + " "
                + wanted.paramLabel()
                + ", and was given "
                + given);
      }
    }
  }
}
