package rocvet.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import rocvet.host.Host;

/**
 * The real software that tests run against. Without it they skip, except under CI=true. Under `make
 * unit`, a test skips as soon as it asks for any.
 */
public final class Needs {
  private Needs() {}

  /** A program on PATH. */
  public static Path program(String name) {
    var found = Host.current().which(name);
    require(found.isPresent(), name + " is not installed");
    return found.orElseThrow();
  }

  public static Path file(Path path) {
    require(Files.exists(path), path + " is not installed");
    return path;
  }

  /** An environment that scripts/test-deps builds. */
  public static Path environment(String name) {
    var usual = System.getProperty("user.home") + "/.cache/rocvet-tests";
    var folder = Path.of(System.getenv().getOrDefault("ROCVET_TEST_CACHE", usual), name);
    require(Files.exists(folder.resolve(".complete")), folder + " is not built");
    return folder;
  }

  /** The launcher of the built image. */
  public static Path launcher() {
    return file(Path.of("target/image/bin/rocvet").toAbsolutePath());
  }

  /** Data beside the checkout. It is not the project's to ship, so its absence always skips. */
  public static Path shared(String name) {
    skipAmongUnitTests();
    var path = Path.of("../shared", name).toAbsolutePath().normalize();
    Assumptions.assumeTrue(Files.exists(path), "../shared/" + name + " is not there");
    return path;
  }

  /** Device files and mount namespaces, which no package can supply, so their absence skips. */
  public static void privileges() {
    skipAmongUnitTests();
    var probe = "mount -t tmpfs none /dev/shm && mknod /dev/shm/probe c 1 3";
    Assumptions.assumeTrue(
        Run.of("unshare", "--mount", "sh", "-c", probe).finish().status() == 0,
        "this needs root and a mount namespace");
  }

  private static void skipAmongUnitTests() {
    Assumptions.assumeFalse(Boolean.getBoolean("rocvet.unit"), "`make test` runs this");
  }

  private static void require(boolean present, String problem) {
    skipAmongUnitTests();
    if (!present && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(problem + "; `make test` should have provided it");
    }
    Assumptions.assumeTrue(present, problem + "; run `make test-deps`");
  }
}
