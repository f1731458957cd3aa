package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.findings.Remedy;
import rocvet.testing.Card;
import rocvet.testing.Listing;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

/** What {@code install} refuses, and that {@code check} then offers something else. */
class DestinationTest {
  private static final String PROJECT = Machine.HOME + "/project";
  private static final String LOCK = "[[package]]\nname = \"torch\"\nversion = \"2.7.1\"\n";
  private static final String INDEX = "https://download.pytorch.org/whl/rocm6.3";
  private static final String NEW = "rocvet install --venv ~/venvs/rocm";

  private final Machine machine = Machine.with(Card.RX_7900_XTX);

  @Test
  void aPoetryLockWinsOverWhatPipInstalled() {
    cudaIn(PROJECT + "/.venv").file(PROJECT + "/poetry.lock", LOCK);
    bothSay(
        "poetry source add --priority explicit rocm " + INDEX,
        "poetry add --source rocm torch==2.7.1+rocm6.3 torchvision==0.22.1+rocm6.3"
            + " 'pytorch-triton-rocm>=0a0'");
  }

  @Test
  void aPoetryLockThatDoesNotHoldThisTorchIsNoObstacle() {
    cudaIn(PROJECT + "/.venv").file(PROJECT + "/poetry.lock", LOCK.replace("torch", "torchx"));
    isOfferedAndPlanned();
    machine.file(PROJECT + "/poetry.lock", LOCK).file(PROJECT + "/uv.lock", "version = 1\n");
    isOfferedAndPlanned();
    machine.without(PROJECT + "/uv.lock");
    cudaIn(PROJECT + "/other");
    isOfferedAndPlanned();
  }

  @Test
  void pixisEnvironmentIsKnownWhereverItLies() {
    condaIn("/scratch/envs/default").file("/scratch/envs/default/conda-meta/pixi", "{}");
    bothSay(
        "torch = { version = \"==2.7.1+rocm6.3\", index = \"" + INDEX + "\" }",
        "torchvision = { version = \"==0.22.1+rocm6.3\", index = \"" + INDEX + "\" }",
        "pytorch-triton-rocm = { version = \">=0a0\", index = \"" + INDEX + "\" }");
  }

  @Test
  void condasTorchIsRefusedAndPipsBesideItsRecordIsNot() {
    var installer = "/opt/env/lib/python3.12/site-packages/torch-2.7.1+cu126.dist-info/INSTALLER";
    condaIn("/opt/env")
        .file("/opt/env/conda-meta/history", "# cmd: /usr/bin/micromamba create -p /opt/env\n")
        .file("/opt/env/conda-meta/pytorch-2.7.1-cuda126.json", "{}")
        .file("/opt/env/conda-meta/libtorch-2.7.1-cuda126.json", "{}")
        .file(installer, "conda");
    var pins = " torch==2.7.1+rocm6.3 torchvision==0.22.1+rocm6.3";
    bothSay(
        "/opt/env/bin/python -m pip wheel -w /opt/env/rocvet-wheels --no-cache-dir"
            + (pins + " --index-url " + INDEX)
            + " && micromamba remove -y --force -p /opt/env libtorch pytorch"
            + (" && /opt/env/bin/python -m pip install --no-index -f /opt/env/rocvet-wheels" + pins)
            + " && rm -r /opt/env/rocvet-wheels");
    machine.file(installer, "pip");
    isOfferedAndPlanned();
  }

  @Test
  void anExternallyManagedPythonGetsAVenvWithTheSameStack() {
    cudaIn("/opt/python")
        .without("/opt/python/pyvenv.cfg")
        .file("/opt/python/lib/python3.12/os.py", "");
    isOfferedAndPlanned();
    machine.file("/opt/python/lib/python3.12/EXTERNALLY-MANAGED", "[externally-managed]\n");
    needsAVenv("This Python belongs to the system");
    var planned = machine.run("install", "--dry-run", "--json", "--venv", "~/venvs/rocm");
    assertThat(ParsedJson.parse(planned.out()).get("plan.requirements"))
        .isEqualTo(List.of("torch==2.7.1+rocm6.3", "torchvision==0.22.1+rocm6.3"));
  }

  @Test
  void aVenvWhosePackagesAreLinkedFromElsewhere() {
    cudaIn("/opt/shared");
    machine.python("3.12.3").without(Machine.SITE);
    machine.files().link(Machine.SITE, "/opt/shared/lib/python3.12/site-packages");
    needsAVenv("This environment's packages lie outside it");
  }

  @Test
  void theCommandToRunInsteadAsksForTheSameThings() {
    cudaIn(Machine.VENV).file(Machine.HOME + "/my needs.txt", "numpy\n").readOnly(Machine.VENV);
    var file = Machine.HOME + "/my needs.txt";
    assertThat(refusal("torchaudio", "-r", file, "--torch=2.9", "--no-pin").get("commands"))
        .isEqualTo(
            List.of(
                "rocvet install torchaudio -r '%s' --torch 2.9 --no-pin --venv ~/venvs/rocm"
                    .formatted(file)));
    assertThat(refusal("--gfx=gfx1103", "--torch=2.7", "--venv=/tmp/new").get("commands"))
        .isEqualTo(List.of("rocvet install --gfx gfx1103 --venv /tmp/new"));
  }

  private Machine cudaIn(String prefix) {
    return machine
        .python(prefix, "3.12.3")
        .torch("2.7.1+cu126")
        .installed("torch", "2.7.1+cu126")
        .installed("torchvision", "0.22.1", "torch==2.7.1");
  }

  private Machine condaIn(String prefix) {
    return cudaIn(prefix).without(prefix + "/pyvenv.cfg").file(prefix + "/conda-meta/history", "");
  }

  private Remedy remedy() {
    return machine.check().findings().getFirst().remedy();
  }

  private void bothSay(String... commands) {
    assertThat(refusal().get("commands")).isEqualTo(List.of(commands));
    assertThat(remedy().commands()).containsExactly(commands);
    assertThat(remedy().offer()).isEmpty();
  }

  private void needsAVenv(String why) {
    var refusal = refusal();
    assertThat(refusal.get("reason")).asString().startsWith(why);
    assertThat(refusal.get("commands")).isEqualTo(List.of(NEW));
    assertThat(remedy().offer()).contains(NEW);
  }

  private void isOfferedAndPlanned() {
    assertThat(remedy().offer()).contains("rocvet install");
    assertThat(machine.run("install", "--dry-run").status()).isZero();
  }

  private ParsedJson refusal(String... more) {
    var before = Listing.of(machine.files().root());
    var words = new ArrayList<>(List.of("install", "--yes", "--json"));
    words.addAll(List.of(more));
    var result = machine.run(words.toArray(String[]::new));
    assertThat(result.status()).as("%s", result).isEqualTo(1);
    assertThat(Listing.of(machine.files().root())).isEqualTo(before);
    return ParsedJson.parse(result.out());
  }
}
