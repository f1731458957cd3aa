package rocvet.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** With the real Podman, on a store of the test's own. */
class DockerImageTest {
  private static final String NAME = "localhost/train:1";

  private static final Path FOLDER = Tree.temporary().root();

  @BeforeAll
  static void importImage() {
    var podman = Needs.program("podman");
    Needs.program("runc");
    Needs.privileges();
    // crun does not know every layout of cgroups, and a sandbox may not let limits be raised.
    new Tree(FOLDER)
        .write(
            "/containers.conf",
            """
            [containers]
            default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
            [engine]
            runtime = "runc"
            events_logger = "none"
            tmp_dir = "%s/tmp"
            """
                .formatted(FOLDER))
        .write(
            "/storage.conf",
            """
            [storage]
            driver = "vfs"
            graphroot = "%1$s/store"
            runroot = "%1$s/run"
            """
                .formatted(FOLDER));
    RootFiles.in(FOLDER.resolve("root"));
    run("tar", "-C", "root", "-cf", "root.tar", ".").output();
    var settings =
        List.of(
            "--change=ENV PATH=/opt/venv/bin:/usr/bin",
            "--change=ENV HSA_OVERRIDE_GFX_VERSION=11.0.0",
            "--change=ENTRYPOINT /opt/start-a-server",
            "--change=USER 1234");
    run(podman, "import", settings, "root.tar", NAME).output();
    var probe = run(podman, "run", "--rm", "--network=none", "--entrypoint=env", NAME).finish();
    Assumptions.assumeTrue(probe.status() == 0, "Podman cannot run here: " + probe.err());
  }

  private static Run run(Object... command) {
    return Run.of(command)
        .bare()
        .env("CONTAINERS_CONF", FOLDER.resolve("containers.conf"))
        .env("CONTAINERS_STORAGE_CONF", FOLDER.resolve("storage.conf"))
        .env("DOCKER_HOST", "unix://" + FOLDER.resolve("no-docker.sock"))
        .in(FOLDER);
  }

  @Test
  void aLocalImageIsJudgedWithItsOwnVariablesAndWithoutItsEntrypoint() {
    var result = run(Needs.launcher(), "check", "--image", NAME, "--gfx", "RX 6700 XT").finish();
    assertThat(result.out() + result.err())
        .contains(
            "/opt/venv/bin/python3",
            "error[wrong-gfx-override]",
            "ENV HSA_OVERRIDE_GFX_VERSION=10.3.0",
            "keep-groups --env HSA_OVERRIDE_GFX_VERSION=10.3.0 " + NAME + " COMMAND")
        .doesNotContain("rocvet fix");
    assertThat(result.status()).isOne();
  }

  @Test
  void anImageThatIsNotThereIsNotPulled() {
    var result = run(Needs.launcher(), "check", "--image", "localhost/other").finish();
    assertThat(result.err()).contains("get it first: podman pull localhost/other").hasLineCount(1);
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aWrongPythonIsCalledTheImages() {
    var result = run(Needs.launcher(), "check", "--image", NAME, "--python", "/usr/x").finish();
    assertThat(result.err()).contains("inside it, --python /usr/x: no such file");
  }
}
