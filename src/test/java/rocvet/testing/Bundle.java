package rocvet.testing;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An unpacked OCI image on a {@link Machine}: Debian, with a venv that is first on PATH. */
public final class Bundle {
  public static final String FOLDER = "/images/train";
  public static final String ROOT = FOLDER + "/rootfs";
  public static final String SITE = "/opt/venv/lib/python3.12/site-packages";

  private final Tree files;

  public Bundle(Machine machine) {
    files = new Tree(machine.files().at(ROOT));
    files
        .write("/etc/os-release", "PRETTY_NAME=\"Debian 12\"\nID=debian\n")
        .write("/usr/bin/python3.12", "#!/bin/sh\nexit 1\n")
        .write("/opt/venv/pyvenv.cfg", "version = 3.12.3\n");
    files.at("/usr/bin/python3.12").toFile().setExecutable(true);
    link("/opt/venv/bin/python", "/usr/bin/python3.12");
    link("/opt/venv/bin/python3", "python");
    wheels().dist("pip", "25.3");
    env();
  }

  public Bundle torch(String version, String... targets) {
    wheels().wheel(version, targets);
    return this;
  }

  /** Gives the image these variables, each as NAME=value, beside its PATH. */
  public Bundle env(String... settings) {
    files.write(
        "/../config.json",
        Stream.concat(Stream.of("PATH=/opt/venv/bin:/usr/bin"), Stream.of(settings))
            .collect(Collectors.joining("\", \"", "{\"process\": {\"env\": [\"", "\"]}}")));
    return this;
  }

  /** A link with exactly that text, as images have them. */
  public Bundle link(String path, Object target) {
    files.remove(path).folder(path.substring(0, path.lastIndexOf('/')));
    Run.of("ln", "-s", target, files.at(path)).output();
    return this;
  }

  public StandInTorch wheels() {
    return new StandInTorch(files, SITE);
  }

  /** By the paths that they have inside. */
  public Tree files() {
    return files;
  }
}
