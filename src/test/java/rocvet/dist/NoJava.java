package rocvet.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import rocvet.testing.Run;

/** This machine, with no JDK, Maven or package manager to be found, and an empty cache. */
final class NoJava {
  private static final String HIDDEN = ".*/(java.*|mvn.*|apt-get|dnf|conda|mamba|micromamba)";

  final Path bin;
  final Path cache;

  NoJava(Path folder) throws IOException {
    bin = Files.createDirectories(folder.resolve("programs"));
    cache = folder.resolve("my cäche");
    var others = List.of("-mindepth", 1, "-regextype", "egrep", "!", "-regex", HIDDEN);
    Run.of("find", "/usr/bin/", others, "-exec", "ln", "-s", "-t", bin, "{}", "+").output();
  }

  /** Puts a bash script on PATH. */
  void program(String name, String script) throws IOException {
    var file = Files.writeString(bin.resolve(name), "#!/bin/bash\n" + script + "\n");
    Run.of("chmod", "+x", file).output();
  }

  /** The words that run a real program with its usual home, and so with its downloads. */
  static String atHome(Path program) {
    return "HOME='" + System.getProperty("user.home") + "' XDG_CACHE_HOME= '" + program + "'";
  }

  Run run(Object... words) {
    return Run.of(words)
        .env("PATH", bin)
        .env("HOME", bin.resolveSibling("no home"))
        .env("XDG_CACHE_HOME", cache)
        .env("ROCVET_JDK_DIRS", "")
        .env("JAVA_HOME", null)
        .env("MAMBA_EXE", null)
        .env("CONDA_EXE", null);
  }
}
