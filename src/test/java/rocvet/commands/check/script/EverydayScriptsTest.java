package rocvet.commands.check.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Run;
import rocvet.testing.Slow;

/** The idioms of people's own scripts, each of which must end in a verdict. */
@Slow
class EverydayScriptsTest {
  private static final String HERE = Machine.HOME + "/project/";
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION=10.3.0";
  private static final String BY_LSPCI =
      """
      gpus=$(lspci 2>/dev/null | grep -E "VGA|Display")
      case "$gpus" in *"Navi 2"*) export HSA_OVERRIDE_GFX_VERSION=10.3.0;; esac
      python launch.py "$@"
      """;

  private Machine machine = Machine.with(Card.RX_7900_XTX).rocmTorch();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "source $(conda info --base)/bin/activate nv\npython a.py",
        "cd /home/$(whoami)/.virtualenvs; nv/bin/python a.py",
        "cd src; cd \"$(git rev-parse --show-toplevel)\"; . ./env.sh\npython a.py",
        "source /usr/bin/virtualenvwrapper.sh; workon nv\npython a.py",
        "mkdir -p \"$PWD\"; cp /data/a.yaml .; mv old.log ~; . ./env.sh\npython a.py",
        ". \"$(dirname \"$(readlink -fm \"$0\")\")/env.sh\"\npython a.py",
        "#PBS -l ngpus=1\ncd $PBS_O_WORKDIR; . ./env.sh\npython a.py",
        "#SBATCH --export=NONE\nmodule load nv\nsrun python a.py"
      })
  void theEnvironmentIsFound(String script) {
    var venv = Machine.HOME + "/.virtualenvs/nv";
    var conda = Machine.HOME + "/miniforge3";
    machine
        .python(script.contains("conda") ? conda + "/envs/nv" : venv, "3.12.3")
        .torch("2.8.0+cu128");
    machine.env("VIRTUAL_ENV", Machine.VENV).env("USER", "ada").env("MODULEPATH", "/m");
    machine.file(HERE + "env.sh", "PATH=" + venv + "/bin:$PATH\n");
    machine.file("/m/nv.lua", "prepend_path('PATH', '" + venv + "/bin', ':')");
    machine.files().folder(HERE + "src").folder(HERE + ".git").folder(conda + "/condabin");
    machine.files().folder(conda + "/conda-meta").folder(conda + "/envs/nv/conda-meta");

    assertThat(check(script).out()).contains("error[cuda-wheel]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "export $(grep -v '^#' .env | xargs)\npython a.py",
        "export $(cat .env | egrep -v '^\\s*#|^$' | xargs)\npython a.py",
        "export BAD\neval \"$(dircolors -b)\"; eval `ssh-agent`\npython a.py",
        "export BAD\nsource $(site-prefix)/venv/bin/activate\npython a.py",
        "podman --root /tmp/r run --privileged -e BAD image python a.py",
        "export BAD\nscreen -dmS comfy python main.py --listen",
        "if echo \"$HOME\" | grep -qi ADA; then export BAD; fi\npython a.py"
      })
  void theVariableIsFound(String script) {
    machine.file(HERE + ".env", "# for the GPU\n\nPORT=\"8188\"\n" + OVERRIDE + "\n");

    assertThat(check(script.replace("BAD", OVERRIDE)).out()).contains("error[wrong-gfx-override]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spack load py-torch",
        "pyenv activate nv",
        "workon gone",
        "cp a env.sh; . ./env.sh"
      })
  void thisShellsPythonIsNotTakenForAnother(String script) {
    machine.python("3.12.3").torch("2.8.0+cu128").file(HERE + "env.sh", "");

    assertThat(check(script + "\npython a.py").status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"export BAD\nunheard-of python a.py", "docker compose up -d"})
  void allIsNotCalledWellWhereThatIsNotKnown(String script) {

    assertThat(check("source ~/venv/bin/activate\n" + script.replace("BAD", OVERRIDE)).status())
        .isEqualTo(2);
  }

  @Test
  void anOverrideThatLspciChoosesIsJudged() {
    assertThat(withLspci().status()).isZero();
    machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    assertThat(withLspci().status()).isZero();
    machine = Machine.with(Card.RX_7900_XTX, Card.RX_6700_XT).rocmTorch();
    assertThat(withLspci().out()).contains("error[wrong-gfx-override]", "start.sh:2");
    machine = Machine.with(Card.RX_9070_XT).rocmTorch();
    assertThat(withLspci().status()).as("a card that the list lacks").isEqualTo(2);
  }

  @Test
  void aJobForAnNvidiaGpuIsNotJudged() {
    machine = Machine.with().torch("2.8.0+cu128").env("CRAY_ACCEL_TARGET", "amd_gfx90a");

    assertThat(check("#SBATCH --gres=gpu:1\npython a.py").out()).contains("error[cuda-wheel]");
    var result = check("#SBATCH --gres=gpu:a100:1\npython a.py");
    assertThat(result.out()).contains("a100 is NVIDIA's").doesNotContain("error[");
    assertThat(result.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--constraint=MI250", "-C nvme&mi250x", "--partition=gpu_mi210"})
  void nodesThatAreNamedAfterTheirGpuGiveItsType(String option) {
    machine = Machine.with().torch("2.8.0+rocm6.4", "gfx1100");
    var job = "#SBATCH %s\n#SBATCH --exclusive\nsrun python a.py";

    assertThat(check(job.formatted("'" + option.replace(" ", "' '") + "'")).out())
        .contains("error[torch-kernels-missing]", "gfx90a", "line 2 asks for");
    for (var other : List.of("-C 'mi250|a100'", "-p mi250,a100", "-p navi", "-p mi2104x")) {
      assertThat(check(job.formatted(other)).out()).contains("unknown: the job's GPU");
    }
  }

  @Test
  void aRequestCountsOnlyWhereItsSchedulerReadsIt() {
    assertThat(check("#SBATCH -N 1\nset -e\n#SBATCH --gpus=1\npython a.py").out())
        .contains("sbatch ignores this line", "start.sh:3")
        .doesNotContain("should work");
    assertThat(check("#SBATCH -G 1\nset -e\n#SBATCH --gpus=2\npython a.py").status()).isZero();
    assertThat(check("#SBATCH --mem-per-gpu=60G\npython a.py").out())
        .contains("no line asks for a GPU");
    assertThat(check("#PBS -l select=1:ngpus=4\npython a.py").out()).contains("line 1 asks for");
  }

  @Test
  void stackedMasksAreJudgedWhateverTheNodeHas() {
    machine = Machine.with().rocmTorch().env("CRAY_ACCEL_TARGET", "amd_gfx90a");
    var job = "#SBATCH -N 1\nsrun env ROCR_VISIBLE_DEVICES=2,3 HIP_VISIBLE_DEVICES=%s python a.py";

    assertThat(check(job.formatted("2,3")).out()).contains("error[visible-devices-conflict]");
    assertThat(check(job.formatted("0,1")).status()).isZero();
  }

  @Test
  void aMaskThatSrunReplacesIsNoFault() {
    var job = "#SBATCH --gres=gpu:2\nexport ROCR_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=%s\n";

    assertThat(check(job.formatted(1) + "python a.py").status()).isOne();
    assertThat(check(job.formatted(1) + "srun python a.py").status()).isZero();
    assertThat(check(job.formatted(2) + "srun python a.py").status()).isOne();
  }

  @Test
  void aWordThatIsNotKnownLeavesUvItsProject() {
    machine.python(HERE + ".venv", "3.12.3").torch("2.8.0+cu128").file(HERE + "pyproject.toml", "");
    machine.env("VIRTUAL_ENV", null);

    assertThat(check("[ $1 = -q ] && quiet=--quiet\nuv run $quiet a.py").out())
        .contains("error[cuda-wheel]");
  }

  @Test
  void aBareCheckLeavesScriptsThatWantNoGpu() {
    machine.file(HERE + "cpu.sh", "CUDA_VISIBLE_DEVICES=-1 python main.py --cpu\n");
    machine.file(HERE + "docs.sh", "docker run --rm -v .:/w python:3.12 python /w/docs.py\n");

    assertThat(machine.run().out()).doesNotContain(" fail");
  }

  @Test
  void anImageIsNamedAsTheUserCanTypeIt() {
    assertThat(check("cd ..\napptainer exec a.sif python a.py").out())
        .contains("start.sh --image /home/ada/a.sif");
  }

  private Run.Result withLspci() {
    machine
        .file("/usr/bin/lspci", "")
        .file(
            "/usr/share/misc/pci.ids",
            "1002  AMD\n"
                + "\t73df  Navi 22\n"
                + "\t744c  Navi 31\n"
                + "C 03  Display controller\n"
                + "\t00  VGA compatible controller\n");
    assertThat(machine.files().at("/usr/bin/lspci").toFile().setExecutable(true)).isTrue();
    return check(BY_LSPCI);
  }

  private Run.Result check(String script) {
    var result = machine.file(HERE + "start.sh", script + "\n").run("check", "--debug", "start.sh");
    assertThat(result.err()).isEmpty();
    return result;
  }
}
