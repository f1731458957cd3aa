package rocvet.survey.variables;

import java.nio.file.Path;
import java.util.Optional;
import rocvet.host.Host;

/** Where rocvet's stand-in for nvidia-smi is, and whether a real one is there too. */
public final class SmiStandIn {
  static final String PROGRAM = "nvidia-smi";

  private static final String FOLDER = "libexec/smi";

  private SmiStandIn() {}

  /** It is in the image, so no folder need be writable. */
  public static Path folder(Host host) {
    return host.installation().resolve(FOLDER);
  }

  /** An nvidia-smi on PATH that is no rocvet's stand-in. */
  public static Optional<Path> real(Host host) {
    return host.entries("PATH").stream()
        .map(folder -> host.absolute(folder).resolve(PROGRAM))
        .filter(program -> host.isExecutable(program))
        .filter(program -> !host.real(program).endsWith(FOLDER + "/" + PROGRAM))
        .findFirst();
  }
}
