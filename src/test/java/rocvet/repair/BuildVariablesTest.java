package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Listing;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;

/** `rocvet run --build`, through the real launcher, on an environment that cannot be written. */
class BuildVariablesTest {
  /** A read-only mount stops root too. */
  private static Run readOnly(FaultyTorch setup, Object... command) {
    Needs.privileges();
    var mount = "mount --bind -o ro \"$0\" \"$0\" && exec \"$@\"";
    return setup
        .command(
            "unshare",
            "--mount",
            "sh",
            "-c",
            mount,
            setup.venv,
            Needs.launcher(),
            "run",
            "--build",
            "--gfx",
            "gfx90a",
            "--",
            Stream.of(command)
                .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
                .toList())
        .env("ROCM_ROOT", setup.sdk)
        .env("XDG_CACHE_HOME", setup.files.at("ada's $cache"));
  }

  @Test
  void theSameBuildPassesWithNinjaAndMakeAndLoadsOneRuntime() throws IOException {
    var setup = new FaultyTorch("site module");
    var original = Listing.of(setup.venv);
    setup.files.write("project/site $x.cmake", "set(SITE_TOOLCHAIN kept)\n");
    for (var generator : List.of("Ninja", "Unix Makefiles")) {
      var result =
          readOnly(setup, setup.build(generator, generator))
              .env("CMAKE_TOOLCHAIN_FILE", "site $x.cmake")
              .finish();
      assertThat(result.status()).as(result.toString()).isZero();
      assertThat(result.out()).contains("site toolchain: kept");
      assertThat(result.err())
          .contains("set ROCM_PATH=" + setup.sdk, "set PYTORCH_ROCM_ARCH=gfx90a")
          .doesNotContain("not fixed: hardcoded");
      assertThat(setup.runtimes(generator)).containsExactly("torch", "torch", "torch", "torch");
    }
    assertThat(Listing.of(setup.venv)).isEqualTo(original);
  }

  @Test
  void pipInstallWithScikitBuildCorePasses() throws IOException {
    var setup = new FaultyTorch("venv");
    var pip =
        List.of(
            setup.python,
            "-m",
            "pip",
            "install",
            "--no-index",
            "--no-build-isolation",
            "--disable-pip-version-check",
            "--target",
            "out",
            "-Ccmake.args=-DCMAKE_PREFIX_PATH=" + setup.torch.resolve("share/cmake"),
            ".");
    assertThat(setup.command(pip).finish().err()).contains("missing and no known rule to make it");
    readOnly(setup, pip).output();
    var load = "import ctypes, torch; ctypes.CDLL('out/libop.so').op()";
    assertThat(
            setup
                .command(setup.python, "-c", load)
                .env("LD_LIBRARY_PATH", setup.sdk.resolve("lib"))
                .output())
        .isEqualTo("torch\n");
  }

  @Test
  void aDryRunWritesNothing() {
    var machine =
        BuildMachine.linking(BuildMachine.healthy(Card.MI210), "/opt/rocm/lib/libamdhip64.so")
            .env("ROCM_PATH", null);
    var original = Listing.of(machine.files().root());
    assertThat(machine.run("run", "--build", "--dry-run").err())
        .contains(
            "set ROCM_PATH=/opt/rocm-6.0.0 (rocm-toolchain-not-found",
            "set PATH=/opt/rocm-6.0.0/bin:$PATH",
            "set Caffe2_ROOT=/home/ada/.cache/rocvet/cmake/",
            "set CMAKE_TOOLCHAIN_FILE=");
    assertThat(machine.run("run", "--dry-run").err()).contains("nothing to change");
    assertThat(machine.run("run", "--gfx", "gfx90a", "--dry-run").status()).isEqualTo(125);
    assertThat(Listing.of(machine.files().root())).isEqualTo(original);
  }

  @Test
  void aCommandThatIsNotPythonGetsTheHooksValues() {
    var machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    machine.run("fix", "--yes");
    assertThat(machine.run("run", "--dry-run").err())
        .contains(
            "set HSA_OVERRIDE_GFX_VERSION=10.3.0 (as `rocvet fix` has set it)",
            "set ROCVET_SET_HSA_OVERRIDE_GFX_VERSION=10.3.0");
  }
}
