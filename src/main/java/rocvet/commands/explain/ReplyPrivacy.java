package rocvet.commands.explain;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.cli.Invocation;
import rocvet.facts.Facts;
import rocvet.facts.Secrets;
import rocvet.snapshot.Redaction;
import rocvet.snapshot.Snapshot;
import rocvet.text.NamedMachines;
import rocvet.text.Shell;

/**
 * Keeps the log's credentials and names, and the paths of the machine that answers, out of a reply.
 */
final class ReplyPrivacy {
  /** Any path but those that are the same on every Linux. */
  private static final Pattern OWN_PATH =
      Pattern.compile(
          "(?<![^\\s='\"`(,:]|https?:)(?:~/|/(?!(?:dev|sys|proc|usr/(?:lib|bin|include|share)|opt/rocm)\\b)[^\\s/])");

  private final Secrets secrets = new Secrets();
  private final boolean judgedHere;
  private final Optional<String> python;
  private final List<Path> homes;
  private final List<String> named;

  ReplyPrivacy(Invocation call, LogMachine machine, String log) {
    // A credential may be named only after the line that is quoted.
    log.lines().forEach(secrets::learn);
    judgedHere = Stream.of("--python", "--pid", "--image").anyMatch(call::has);
    python =
        machine
            .facts()
            .map(Facts::python)
            .map(setup -> setup.environment())
            .map(environment -> Shell.quote(environment.interpreter()));
    homes =
        Stream.concat(call.host().home().stream(), machine.snapshot().map(Snapshot::home).stream())
            .filter(home -> home.getNameCount() > 1)
            .toList();
    named =
        Stream.of("--from", "--image")
            .flatMap(option -> call.value(option).stream())
            .filter(name -> judgedHere && !name.equals("-"))
            .toList();
  }

  /** Whether a finding's text names a place that the reader does not have. */
  boolean isOfThisMachine(String text) {
    String rest = withAnyPython(text);
    return judgedHere && (OWN_PATH.matcher(rest).find() || named.stream().anyMatch(rest::contains));
  }

  /** A line of the log. */
  String quoted(String line) {
    return NamedMachines.withoutNodeNames(
        NamedMachines.withoutAddresses(Redaction.ofLine(text(line))));
  }

  /** Prose, or a finding's evidence. */
  String text(String text) {
    String shown = secrets.hide(text);
    for (Path home : homes) {
      shown = folder(home).matcher(shown).replaceAll("~");
    }
    return shown;
  }

  /** A redacted snapshot's home is a placeholder, so there too the shell must fill it in. */
  String command(String command) {
    String shown = secrets.hide(withAnyPython(command));
    for (Path home : homes) {
      String whole = shown;
      shown =
          folder(home)
              .matcher(whole)
              .replaceAll(
                  at ->
                      Matcher.quoteReplacement(
                          isQuoted(whole, at.start()) ? "'\"$HOME\"'" : "\"$HOME\""));
    }
    return shown;
  }

  private String withAnyPython(String text) {
    return python.map(path -> text.replace(path, "python3")).orElse(text);
  }

  private static boolean isQuoted(String command, int at) {
    return command.substring(0, at).replace("\\'", "").chars().filter(c -> c == '\'').count() % 2
        == 1;
  }

  private static Pattern folder(Path home) {
    return Pattern.compile("(?<![\\w.-])" + Pattern.quote(home.toString()) + "(?![\\w.-])");
  }
}
