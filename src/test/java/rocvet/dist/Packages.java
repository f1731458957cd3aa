package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import rocvet.testing.Needs;
import rocvet.testing.Run;

/** What `make dist` wrote, and what it is built from. */
final class Packages {
  private Packages() {}

  static Path wheel() throws IOException {
    return only(".whl");
  }

  static Path tarball() throws IOException {
    return only(".tar.gz");
  }

  /** Copies the checkout as it is now, without what was built in it. */
  static Path copyOfCheckout(Path folder) throws IOException {
    Files.createDirectories(folder);
    var sources =
        List.of(
            ".gitignore",
            ".mvn",
            "LICENSE",
            "Makefile",
            "docs",
            "packaging",
            "pom.xml",
            "pyproject.toml",
            "recipes",
            "rocvet",
            "scripts",
            "src");
    Run.of("cp", "-a", sources, folder).output();
    return folder;
  }

  private static Path only(String suffix) throws IOException {
    try (var files = Files.list(Needs.file(Path.of("dist").toAbsolutePath()))) {
      var found = files.filter(file -> file.toString().endsWith(suffix)).toList();
      assertThat(found).hasSize(1);
      return found.getFirst();
    }
  }
}
