package rocvet.trial;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.host.Host;
import rocvet.host.process.CapturedProcess;
import rocvet.text.Words;

/**
 * What rocminfo says. It uses the system's runtime, which need not be torch's.
 *
 * @param targets one for each GPU, in its order
 * @param problem why it gave no list; null if it gave one
 */
public record Rocminfo(Path path, List<String> targets, @Nullable String problem) {

  /** Past this rocminfo is killed, and the test goes on. */
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private static final Pattern AGENT = Pattern.compile("(?m)^ *Name: +(gfx[0-9a-f]+) *$");
  private static final Pattern COLOUR = Pattern.compile("\033\\[[0-9;]*m");

  static Optional<Rocminfo> ask(Host host, Facts facts, Duration limit) {
    return host.which("rocminfo")
        .or(
            () ->
                facts.installs().stream()
                    .map(install -> install.root().resolve("bin/rocminfo"))
                    .filter(host::isExecutable)
                    .findFirst())
        .map(path -> run(host, path, limit.compareTo(LONGEST) < 0 ? limit : LONGEST));
  }

  private static Rocminfo run(Host host, Path path, Duration limit) {
    try {
      CapturedProcess.Result result = CapturedProcess.run(host, path, List.of(), limit);
      if (result.status() == 0) {
        return new Rocminfo(
            path,
            AGENT.matcher(result.output()).results().map(match -> match.group(1)).toList(),
            null);
      }
      String last =
          COLOUR
              .matcher(result.errors() + result.output())
              .replaceAll("")
              .strip()
              .lines()
              .reduce("it exited with status " + result.status(), (_, line) -> line);
      return new Rocminfo(path, List.of(), last.substring(0, Math.min(last.length(), 200)));
    } catch (IOException e) {
      return new Rocminfo(path, List.of(), String.valueOf(e.getMessage()));
    }
  }

  /** "lists gfx1030", "fails: ...". */
  public String says() {
    return problem != null
        ? "fails: " + problem
        : "lists " + (targets.isEmpty() ? "no GPU" : Words.list(targets));
  }
}
