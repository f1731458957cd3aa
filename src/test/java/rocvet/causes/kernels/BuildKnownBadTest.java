package rocvet.causes.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.BUILD_KNOWN_BAD;
import static rocvet.diagnosis.Catalog.CUDA_WHEEL;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.diagnosis.Catalog.TORCH_MISSING;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7800_XT;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Card.STEAM_DECK;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.diagnosis.Catalog;
import rocvet.facts.GfxTarget;
import rocvet.tables.Chip;
import rocvet.tables.KnownBad;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Upstream;

class BuildKnownBadTest {
  private static final String ALLOC = "PYTORCH_ALLOC_CONF";

  private static Machine with(Card card, String version, String... extras) {
    var machine = Machine.with(card);
    Upstream.install(machine, version, extras);
    return machine;
  }

  private static Machine wsl() {
    return Machine.with()
        .kernel("6.6.87.2-microsoft-standard-WSL2")
        .file("/dev/dxg", "")
        .file("/usr/lib/wsl/lib/libdxcore.so", "")
        .file("/opt/rocm/lib/librocdxg.so", "")
        .env("HSA_ENABLE_DXG_DETECTION", "1");
  }

  @Test
  void expandableSegmentsIsTakenOutAndTheOtherOptionsStay() {
    var machine = with(RX_9070_XT, "2.12.0+rocm7.14.0", "gfx1201");
    assertThatCheck(machine.env(ALLOC, "max_split_size_mb:128,expandable_segments:True"))
        .hasOnlyWarning(BUILD_KNOWN_BAD)
        .shows(ALLOC)
        .hasCommands("export " + ALLOC + "=max_split_size_mb:128");
    assertThat(machine.run("check").out()).contains("Settings ! " + ALLOC);
    assertThatCheck(machine.env(ALLOC, "expandable_segments: True"))
        .hasOnlyWarning(BUILD_KNOWN_BAD)
        .hasCommands("unset " + ALLOC);
    assertThatCheck(machine.env(ALLOC, "expandable_segments:False")).isHealthy();
  }

  @Test
  void itIsHarmlessWhereAnotherVariableWinsOrTorchIgnoresIt() {
    var option = "expandable_segments:True";
    assertThatCheck(
            with(RX_9070_XT, "2.12.0+rocm7.14.0", "gfx1201")
                .env(ALLOC, option)
                .env("PYTORCH_CUDA_ALLOC_CONF", "max_split_size_mb:256"))
        .isHealthy();
    assertThatCheck(with(RX_9070_XT, "2.10.0+rocm7.1").env(ALLOC, option)).isHealthy();
    assertThatCheck(with(MI300X, "2.13.0+rocm7.2").env(ALLOC, option))
        .isHealthy()
        .lacks(BUILD_KNOWN_BAD);
  }

  @Test
  void underWslTheProfilerMustStayOut() {
    var machine = wsl();
    Upstream.install(machine, "2.14.1+rocm7.2");
    assertThatCheck(machine, "gfx1100")
        .hasOnlyWarning(BUILD_KNOWN_BAD)
        .hasCommands("export ROCPROFILER_REGISTER_ENABLED=0")
        .isAutomatic(true);
    assertThatCheck(machine).hasOnlyWarning(BUILD_KNOWN_BAD);
    assertThatCheck(machine.env("ROCPROFILER_REGISTER_ENABLED", "0"), "gfx1100").isHealthy();
  }

  @Test
  void underWslABuildThatDoesNotAbortIsAdvised() {
    var machine = wsl();
    assertThatCheck(machine)
        .about(TORCH_MISSING)
        .suggests("torch==2.11.0+rocm7.2")
        .neverSuggests("DXG");
    assertThatCheck(wsl().env("HSA_ENABLE_DXG_DETECTION", null))
        .about(TORCH_MISSING)
        .suggests("export HSA_ENABLE_DXG_DETECTION=1");
    Upstream.install(machine, "2.11.0+rocm7.2");
    assertThatCheck(machine, "gfx1100").isHealthy();
  }

  @Test
  void theSteamDeckIsWarnedOnEitherRouteAndGetsNoOverride() {
    var deck = with(STEAM_DECK, "2.14.1+rocm7.2");
    assertThatCheck(deck)
        .about(TORCH_KERNELS_MISSING)
        .isAutomatic(false)
        .suggests("No fix is known")
        .neverSuggests("HSA_OVERRIDE");
    assertThatCheck(deck.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0"))
        .hasOnlyWarning(BUILD_KNOWN_BAD)
        .shows("NaN");
    assertThatCheck(with(STEAM_DECK, "2.15.0+rocm10.2.0", "gfx1033"))
        .hasOnlyWarning(BUILD_KNOWN_BAD);
    assertThatCheck(with(RX_6700_XT, "2.15.0+rocm10.2.0", "gfx1031"))
        .isHealthy()
        .lacks(BUILD_KNOWN_BAD);
  }

  @Test
  void wrongGradientsAreAWarningWhereTheEnvironmentTrainsAndAreNeverAdvised() {
    var machine = with(RX_7800_XT, "2.12.1+rocm7.2");
    assertThatCheck(machine).isHealthy().hasNote(BUILD_KNOWN_BAD);
    assertThatCheck(machine.installed("peft", "0.18.0"))
        .hasOnlyWarning(BUILD_KNOWN_BAD)
        .suggests("torch==2.14.1+rocm7.2");
    assertThatCheck(with(RX_7800_XT, "2.12.1+cu130")).about(CUDA_WHEEL).neverSuggests("==2.12");
    assertThatCheck(with(MI300X, "2.12.1+cu130")).about(CUDA_WHEEL).suggests("==2.12.1+rocm7.2");
  }

  @Test
  void aKernelRowSparesItsNeighboursAndBlamesNoBuild() {
    var machine = with(MI300X, "2.14.1+rocm7.2");
    assertThatCheck(machine.kernel("7.0.12-arch1-1")).hasOnlyWarning(BUILD_KNOWN_BAD).hasCommands();
    assertThatCheck(machine.kernel("7.0.0-28-generic")).hasOnlyWarning(BUILD_KNOWN_BAD);
    assertThatCheck(machine.kernel("7.0.13-arch1-1")).isHealthy();
    assertThatCheck(machine.kernel("7.0.0-30-generic")).isHealthy();
  }

  @Test
  void aNightlyIsKnownByItsDate() {
    var machine = Machine.with(STRIX_HALO);
    machine.wheels().amd("2.11.0+rocm7.14.0a20260610", "gfx1151");
    assertThatCheck(machine).hasOnlyWarning(BUILD_KNOWN_BAD).suggests("stable.repo.amd.com");
    machine.python("3.12.3").wheels().amd("2.11.0+rocm7.14.0a20260608", "gfx1151");
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void aSpecialWorkloadIsANoteAndItsBuildIsStillAdvised() {
    assertThatCheck(with(RX_9070_XT, "2.13.0+rocm7.2"))
        .isHealthy()
        .hasNote(BUILD_KNOWN_BAD)
        .shows("524,288");
    assertThatCheck(with(RX_9070_XT, "2.13.0+cu130")).about(CUDA_WHEEL).suggests("2.13.0+rocm7.2");
  }

  @Test
  void everyRowNamesThingsThatRocvetCanSee() {
    assertThat(KnownBad.ALL).hasSizeGreaterThanOrEqualTo(30);
    for (var row : KnownBad.ALL) {
      assertThat(Catalog.find(row.cause())).as(row.summary()).isPresent();
      assertThat(row.sources()).contains("/");
      for (var condition : row.conditions()) {
        switch (condition) {
          case KnownBad.OnGpu on ->
              assertThat(on.targets()).allMatch(name -> Chip.of(GfxTarget.of(name)).isPresent());
          case KnownBad.Has has -> has.variables().forEach(BuildKnownBadTest::assertIsRead);
          case KnownBad.Unless unless -> assertIsRead(unless.variable());
          case KnownBad.Installed installed -> {
            var machine = Machine.with();
            installed.names().forEach(name -> machine.installed(name.replace('-', '_'), "1.0"));
            assertThat(machine.check().facts().python().packages().keySet())
                .containsAll(installed.names());
          }
          case KnownBad.From from ->
              assertThat(from.makers()).isSubsetOf("pytorch.org", "amd", "radeon");
          default -> {}
        }
      }
    }
  }

  private static void assertIsRead(String name) {
    assertThat(Machine.with().env(name, "1").check().facts().variables().values())
        .containsKey(name);
  }

  @Test
  void aBugOfSeveralGpusWarnsOnlyWhereAPackageWillUseThem() {
    var two = Machine.with(2, RX_9070_XT);
    Upstream.install(two, "2.14.1+rocm7.2");
    assertThatCheck(two).isHealthy();
    two.installed("vllm", "0.19.1").installed("amdsmi", "26.2.0");
    assertThatCheck(two).about(BUILD_KNOWN_BAD).hasCommands("export NCCL_PROTO=Simple");
    assertThat(two.run("check", "--strict").out()).contains("warning[" + BUILD_KNOWN_BAD);
    assertThat(two.env("HIP_VISIBLE_DEVICES", "0").run("check").out())
        .doesNotContain(BUILD_KNOWN_BAD.id());
  }

  @Test
  void rayWantsHipsVariableBesideSlurms() {
    var job =
        with(MI300X, "2.14.1+rocm7.2").installed("ray", "2.51.0").env("ROCR_VISIBLE_DEVICES", "0");
    assertThatCheck(job).isHealthy().hasNote(BUILD_KNOWN_BAD).shows("ROCR_VISIBLE_DEVICES=0");
    assertThatCheck(job.env("HIP_VISIBLE_DEVICES", "0")).isHealthy().lacks(BUILD_KNOWN_BAD);
  }

  @Test
  void anOptionIsTakenOutAndDoesNotChooseTheBuild() {
    assertThatCheck(with(RX_9070_XT, "2.14.1+cu130").env(ALLOC, "expandable_segments:True"))
        .hasOnlyError(CUDA_WHEEL)
        .suggests("torch==2.14.1+rocm7.2", "unset " + ALLOC);
  }
}
