package rocvet.image;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import rocvet.facts.Facts;
import rocvet.facts.Secrets;
import rocvet.host.Host;
import rocvet.host.ImageHost;
import rocvet.host.IoErrors;
import rocvet.host.process.CapturedProcess;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;
import rocvet.text.Shell;

/** Has an engine run rocvet inside an image, and reads the snapshot that it prints. */
record Inside(Host host, String name, Survey.Request request, Facts machine) {
  static final String PROGRAM = ImageHost.INSTALLATION.resolve("bin/rocvet").toString();

  /** Without FUSE, Apptainer first unpacks the whole image. */
  private static final Duration LIMIT = Duration.ofMinutes(20);

  private static final int LONGEST_MESSAGE = 300;
  private static final Pattern COLOUR = Pattern.compile("\33\\[[0-9;]*m");
  private static final Pattern FATAL = Pattern.compile("^(?:rocvet:|docker:|(?i:fatal|error)\\b)");

  /** How the engines, and the loader, say that the launcher or the JVM cannot be executed. */
  private static final Pattern CANNOT_START =
      Pattern.compile(
          "exec.{0,30}/\\.rocvet/bin/rocvet|/\\.rocvet/bin/(?:rocvet|\\.\\./bin/java)\\W"
              + "|GLIBC_|no /bin/sh|/bin/sh.{0,40}(?:no such file|not found)");

  /** The folder to mount, in the form that every engine takes. */
  String installation() {
    String folder = host.real(host.installation()).toString();
    if (folder.matches("(?s).*[,:\"].*")) {
      throw Images.refusal(
          name,
          "rocvet is installed in "
              + folder
              + ", and no engine can mount a folder with a comma, colon or quote in its name;"
              + " install it elsewhere");
    }
    return folder;
  }

  /** rocvet's own arguments. */
  List<String> arguments() {
    List<String> words = new ArrayList<>(List.of("report", "--json", "--no-redact"));
    if (request.python() != null) {
      words.add("--python=" + request.python());
    }
    if (request.build()) {
      words.add("--build");
    }
    machine.assumed().forEach(target -> words.add("--gfx=" + target));
    return words;
  }

  /**
   * @param unpack how to unpack the image, after which nothing needs to run in it
   * @param advice what to do about any other complaint of the engine's
   */
  Snapshot run(Path engine, List<String> arguments, String unpack, UnaryOperator<String> advice) {
    CapturedProcess.Result result;
    try {
      result = CapturedProcess.run(host, engine, arguments, LIMIT);
    } catch (IOException e) {
      throw Images.refusal(name, engine + ": " + IoErrors.describe(e));
    }
    if (result.status() == 0 && !result.output().isBlank()) {
      try {
        return Snapshots.parse(result.output().getBytes(StandardCharsets.UTF_8));
      } catch (BadInputException e) {
        throw Images.refusal(
            name, "no snapshot came back from inside it (" + e.getMessage() + "). " + unpack);
      }
    }
    String said = complaint(result);
    if (said.startsWith("rocvet: ")) {
      throw Images.refusal(name, "inside it, " + said.substring("rocvet: ".length()));
    }
    if (said.contains("/.rocvet/") && said.matches("(?i).*permission denied.*")) {
      throw Images.refusal(
          name,
          "the image's user may not run rocvet's files. Open them to all with `chmod -R a+rX "
              + Shell.quote(installation())
              + "`. "
              + unpack);
    }
    throw Images.refusal(
        name,
        CANNOT_START.matcher(result.errors()).find()
            ? "rocvet cannot start inside it, for which it needs bash and glibc for this processor"
                + " ("
                + said
                + "). Add them to the recipe. "
                + unpack
            : engine.getFileName() + " could not run it (" + said + "). " + advice.apply(said));
  }

  /** The line that says why an engine failed, among its notices and warnings. */
  static String complaint(CapturedProcess.Result result) {
    List<String> lines =
        COLOUR
            .matcher(result.errors())
            .replaceAll("")
            .lines()
            .map(line -> line.strip().replaceAll("\\s+", " "))
            .filter(line -> !line.isEmpty() && !line.matches("(INFO|WARNING):.*"))
            .toList();
    String line =
        lines.stream()
            .filter(FATAL.asPredicate())
            .findFirst()
            .orElse(
                lines.isEmpty()
                    ? "no output, and exit status " + result.status()
                    : lines.getLast());
    String cut = Secrets.cut(line.replaceFirst(":? WARNING:.*", ""));
    return cut.substring(0, Math.min(cut.length(), LONGEST_MESSAGE));
  }
}
