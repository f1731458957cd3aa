package rocvet.commands.check.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Slow;

@Slow
class ScriptCheckTest {
  private static final String HERE = Machine.HOME + "/project/";
  private static final String SCRIPT = HERE + "start.sh";
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";

  private Machine machine = Machine.with(Card.RX_7900_XTX).rocmTorch();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "export BAD\npython main.py",
        "BAD python main.py \"$@\"",
        "BAD \\\n  python3 -u main.py 2>&1 | tee log",
        "set -a; BAD\nexec torchrun --nproc_per_node 1 train.py",
        "[ -z \"$DISPLAY\" ] && export BAD\nwhile true; do python main.py; sleep 1; done",
        "main() { env BAD nohup python main.py & }\nmain",
        "export BAD; grep -q x /etc/none || exit 1\npython -m app",
        "export BAD\nmodule load rocm\nmpirun -np 2 python train.py",
        "git pull && BAD python main.py",
        "git pull >log && export BAD && python main.py || echo failed",
        "python prepare.py && BAD python main.py",
        "export BAD"
      })
  void aWrongOverrideIsFoundOnItsLine(String script) {
    var json = check(script);
    assertThat(faults(json)).containsExactly("wrong-gfx-override");
    assertThat(json.list("findings").getFirst().each("evidence", "source")).contains(SCRIPT + ":1");
    assertThat(json.list("findings").getFirst().get("remedy.text").toString())
        .contains("line 1 of start.sh");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BAD\npython main.py",
        "export BAD\nunset HSA_OVERRIDE_GFX_VERSION\npython main.py",
        "BAD true; (export BAD)\npython main.py\nexport BAD",
        "cat <<EOF\nexport BAD\nEOF\n# export BAD\npython main.py",
        "[[ $OSTYPE == darwin* ]] && export BAD\npython main.py",
        "CUDA_VISIBLE_DEVICES= python prepare.py\npython train.py",
        "export HIP_VISIBLE_DEVICES=$1\npython main.py",
        "unused() { export BAD; }\npython main.py"
      })
  void aLookAlikeIsHealthy(String script) {
    assertThat(check(script).get("verdict")).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "case $(lspci) in *Navi\\ 2*) export BAD;; esac\npython main.py",
        "if lspci | grep -q Navi; then BAD python a.py; else python a.py; fi",
        "lspci | grep -q Navi && git pull && BAD python a.py",
        "./navi.sh && BAD python a.py || python a.py",
        "python -c 'import navi' && BAD python a.py",
        "git pull && exec python a.py\nBAD python a.py",
        "git pull && export BAD\npython a.py",
        "sbatch gone.sh",
        "sbatch --wrap ./solver",
        "sbatch <<EOF\npython a.py\nEOF",
        "if nvidia-smi; then exec python a.py; fi\nBAD python a.py",
        "export BAD\neval \"$(./detect)\"\npython a.py",
        "source /gone/bin/activate\npython a.py",
        "conda activate gone\npython a.py",
        "cd /gone || exit 1\npython a.py",
        "pip install torch\npython a.py",
        "docker run $FLAGS \"$@\" rocm/pytorch python a.py",
        "docker run --device=/dev/kfd --device /dev/dri -it rocm/pytorch",
        "docker run --privileged rocm/pytorch python a.py",
        "apptainer exec --nv a.sif python a.py",
        "apptainer exec --contain --rocm a.sif python a.py"
      })
  void whatCannotBeToldIsUnknownAndNoFault(String script) {
    var json = check(script);
    assertThat(faults(json)).isEmpty();
    assertThat(json.get("verdict")).isEqualTo("unknown");
  }

  @Test
  void anUnknownOverrideMayBeTheOneThatIsNeeded() {
    machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    assertThat(faults(check("python a.py"))).containsExactly("torch-kernels-missing");
    assertThat(faults(check("lspci | grep -q Navi && export BAD\npython a.py"))).isEmpty();
    assertThat(check("export BAD\npython a.py").get("verdict")).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BAD\npython a.py",
        "cd .\n  A=1 \\\n python a.py",
        "  export HSA_OVERRIDE_GFX_VERSION=\"11.0.0\" # a forum's\npython a.py",
        "A=1 HSA_OVERRIDE_GFX_VERSION=${V:-11.0.0} python a.py",
        "export BAD\nHIP_VISIBLE_DEVICES=3 python a.py"
      })
  void theRemedysCommandsFixTheScript(String script) {
    var bash = Needs.program("bash");
    machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    var commands = (List<?>) check(script).list("findings").getFirst().get("remedy.commands");
    assertThat(commands).isNotEmpty();
    for (var command : commands) {
      Run.of(bash, "-c", command.toString().replace(SCRIPT, machine.files().at(SCRIPT).toString()))
          .output();
    }
    var result = machine.run("check", "--strict", "start.sh");
    assertThat(result.status()).as(result.out() + machine.files().read(SCRIPT)).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "source .venv/bin/activate\npython a.py",
        "cd \"$(dirname \"$0\")\" && .venv/bin/python a.py",
        "cd src; uv run --no-sync a.py",
        "source ~/miniforge3/etc/profile.d/conda.sh\nconda activate nv\ntorchrun a.py",
        "eval \"$(conda shell.bash hook)\"\nconda activate nv\npython a.py",
        "conda run -n nv python a.py"
      })
  void theScriptsOwnPythonIsExamined(String script) {
    var conda = Machine.HOME + "/miniforge3/envs/nv";
    machine
        .python(script.contains("conda") ? conda : HERE + ".venv", "3.12.3")
        .torch("2.8.0+cu128");
    machine.env("VIRTUAL_ENV", Machine.VENV).file(conda + "/conda-meta/history", "");
    machine.file(HERE + "pyproject.toml", "").files().folder(HERE + "src");
    assertThat(faults(check(script))).containsExactly("cuda-wheel");
  }

  @Test
  void aRealVenvIsActivatedAndItsPythonIsNeverStarted() {
    var venv = Needs.environment("pip-cpu");
    var files = machine.files();
    files.write(
        "/run.sh",
        "export PYTHONPATH=" + files.root() + "\n. " + venv + "/bin/activate\npython a.py\n");
    files.write("/sitecustomize.py", "open('" + files.at("/ran") + "', 'w')");
    var result = Run.of(Needs.launcher(), "check", "--gfx", "gfx90a", files.at("/run.sh")).finish();
    assertThat(result.out()).contains(venv + "/bin/python", "cpu-wheel");
    assertThat(files.at("/ran")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sudo docker run -it --rm -v \"$PWD\":/w --gpus all image python a.py",
        "podman run --device /dev/kfd rocm/pytorch",
        "srun -n 1 apptainer exec --contain -B /data a.sif bash -c 'python a.py'",
        "singularity run -eC --nv a.sif"
      })
  void aContainerWithoutTheDevicesIsAFaultEvenOnALoginNode(String script) {
    assertThat(faults(check(script))).containsExactly("container-no-device");
    machine = Machine.with().rocmTorch();
    assertThat(faults(check("#SBATCH --gpus=1\n" + script))).containsExactly("container-no-device");
  }

  @Test
  void onlyWhatIsPassedReachesAContainer() {
    var run = "export BAD\ndocker run --device /dev/kfd --device /dev/dri ";
    assertThat(faults(check(run + "image python a.py"))).isEmpty();
    assertThat(faults(check(run + "-e " + OVERRIDE + " image python a.py")))
        .containsExactly("wrong-gfx-override");
    assertThat(faults(check("export BAD\napptainer exec a.sif python a.py")))
        .containsExactly("wrong-gfx-override");
    assertThat(faults(check("export BAD\napptainer exec -e a.sif python a.py"))).isEmpty();
  }

  @Test
  void aContainersFileOfVariablesStaysOne() {
    machine = Machine.with(Card.RX_6700_XT).rocmTorch().file(HERE + "vars", OVERRIDE + "=10.3\n");
    var finding =
        check("docker run --privileged --env-file vars image python a.py")
            .list("findings")
            .getFirst();
    assertThat(finding.each("evidence", "source")).contains(HERE + "vars:1");
    assertThat(finding.get("remedy.commands").toString()).doesNotContain("export", "unset");
  }

  @Test
  void aJobIsJudgedForTheGpusThatItAsksFor() {
    machine = Machine.with().rocmTorch();
    var job =
        "#SBATCH --gres=gpu:mi250x:2 # two\n"
            + "export ROCM_PATH=/opt/rocm-6.2 MIOPEN_USER_DB_PATH=$LOCAL/m\n";
    assertThat(check(job + "ROCR_VISIBLE_DEVICES=$SLURM_LOCALID srun python a.py").get("verdict"))
        .isEqualTo("ok");
    assertThat(faults(check(job + "HIP_VISIBLE_DEVICES=1 srun python a.py"))).isEmpty();
    assertThat(faults(check(job + "HIP_VISIBLE_DEVICES=2 srun python a.py")))
        .containsExactly("visible-devices-conflict");
    assertThat(faults(check(job + "export BAD\nsrun python a.py")))
        .containsExactly("wrong-gfx-override");
    assertThat(faults(check("#SBATCH -N 1\nsrun python a.py"))).isEmpty();
  }

  @Test
  void aBareCheckNamesAScriptThatWouldFailAndKeepsItsOwnStatus() {
    machine
        .file(SCRIPT, ". ./gpu.env\npython a.py\n")
        .file(HERE + "gpu.env", "export " + OVERRIDE + "=10.3.0\n");
    machine.file(HERE + "db.sh", "docker run postgres\n");
    var result = machine.run();
    assertThat(result.out())
        .contains("start.sh would fail", "Next: rocvet check start.sh")
        .doesNotContain("should work", "db.sh");
    assertThat(result.status()).isZero();
  }

  @Test
  void commandsThatAreNotCheckedAreNamed() {
    var commands = new StringBuilder();
    for (int line = 1; line <= 33; line++) {
      assertThat(
              line < 32 ? "" : machine.file(SCRIPT, commands.toString()).run("check", SCRIPT).out())
          .doesNotContain("not checked");
      commands.append("GPU_JOB=" + line + " python a.py\n");
    }
    assertThat(machine.file(SCRIPT, commands.toString()).run("check", SCRIPT).out())
        .contains("were not checked (~/project/start.sh:33)")
        .doesNotContain("should work");
    assertThat(machine.run("check", SCRIPT).status()).isEqualTo(2);
    assertThat(check(commands.toString().replace("=33 ", "=1 ")).get("verdict"))
        .as("a repeated command is not one more")
        .isEqualTo("ok");
    commands.setLength(0);
    for (int line = 1; line <= 6; line++) {
      machine.python("/env" + line, "3.12.3").rocmTorch();
      commands.append("/env" + line + "/bin/python a.py\n");
    }
    assertThat(machine.file(SCRIPT, commands.toString()).run("check", SCRIPT).out())
        .contains("only 5 Pythons, so they were not checked (~/project/start.sh:6)");
    assertThat(machine.run("check", SCRIPT).status()).isEqualTo(2);
  }

  @Test
  void aScriptFromWindowsGivesTheCleanResult() {
    var text =
        "#!/bin/bash\n# démarrage 世界\nif true; then\n  A=é \\\n  "
            + OVERRIDE
            + "=10.3.0 python a.py\nfi\n";
    var clean = machine.file(SCRIPT, text).run("check", "start.sh");
    assertThat(clean.out()).contains("start.sh:5");
    machine.file(SCRIPT, "\uFEFF" + text.replace("\n", "\r\n"));
    assertThat(machine.run("check", "start.sh")).isEqualTo(clean);
    machine.files().write(SCRIPT, text.getBytes(StandardCharsets.UTF_16));
    assertThat(faults(ParsedJson.parse(machine.run("check", "--json", "start.sh").out())))
        .containsExactly("wrong-gfx-override");
  }

  @Test
  void pastALimitItRefusesAndSaysWhich() {
    assertRefused("#".repeat((1 << 20) + 1), "1 MiB");
    assertRefused("A=" + "$(echo ".repeat(5000), "40 deep");
    assertRefused("if true; then\n".repeat(5000), "40 deep");
    assertRefused("source start.sh", "40 deep");
    assertRefused(
        "for a in {1..30}; do\n".repeat(6) + "A=1\n" + "done\n".repeat(6), "50,000 steps");
    assertRefused("echo 'open\npython a.py", "line 1: a quote is never closed");
    assertRefused("#!/usr/bin/env python\nimport torch", "not a script for sh or bash");
  }

  @Test
  void aBareCheckNamesTheScriptsThatItLeavesOut() {
    for (int n = 1; n <= 6; n++) {
      machine.python("/env" + n, "3.12.3").rocmTorch();
      machine.file(HERE + "a" + n + ".sh", "/env" + n + "/bin/python a.py\n");
    }
    machine.env("VIRTUAL_ENV", "/env1").file(HERE + "b.sh", "source b.sh\n");
    for (int n = 10; n < 45; n++) {
      machine.file(HERE + "c" + n + ".sh", "echo\n");
    }
    var result = machine.run();
    assertThat(result.out())
        .contains("not checked: a6.sh, b.sh, c43.sh and 1 more. Try: rocvet check a6.sh");
    assertThat(result.status()).isZero();
    assertThat(ParsedJson.parse(machine.run("--json").out()).each("unchecked_scripts", "script"))
        .hasSize(4)
        .endsWith(HERE + "c44.sh");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sbatch job.sh",
        "id=$(sbatch --parsable --wait job.sh | cut -d';' -f1)",
        "for n in 1 2; do sbatch -J run$n job.sh $n; done"
      })
  void aSubmittedJobIsJudgedOnItsNode(String script) {
    machine = Machine.with().rocmTorch();
    var job =
        "#!/bin/bash\n"
            + "#SBATCH --gres=gpu:mi250x:2\n"
            + "HIP_VISIBLE_DEVICES=1 python a.py\n"
            + "sbatch job.sh\n";
    machine.file(HERE + "job.sh", job);
    assertThat(check(script).get("verdict")).isEqualTo("ok");
    assertThat(machine.run("check", "start.sh").out())
        .contains("line 2 of job.sh asks for 2 mi250x GPUs");
    assertThat(faults(check("export BAD\n" + script))).containsExactly("wrong-gfx-override");
    assertThat(faults(check(script.replace("sbatch", "sbatch --gres=gpu:mi250x:1"))))
        .containsExactly("visible-devices-conflict");
  }

  @Test
  void aOneLinerCountsWhereOnlyItsPythonHasTorch() {
    machine.python("/helper", "3.12.3").env("VIRTUAL_ENV", Machine.VENV);
    var helper = "/helper/bin/python fetch.py\n";
    var oneLiner = "~/venv/bin/python -c 'import os, torch; print(torch.ones(1).cuda())'\n";
    assertThat(check(helper + oneLiner).get("verdict")).isEqualTo("ok");
    assertThat(faults(check(helper + "BAD " + oneLiner))).containsExactly("wrong-gfx-override");
    assertThat(faults(check(helper + "~/venv/bin/python -c 'print(1)'")))
        .containsExactly("torch-missing");
    assertThat(faults(check("BAD " + oneLiner + "~/venv/bin/python a.py"))).isEmpty();
  }

  private void assertRefused(String script, String why) {
    var result = machine.file(SCRIPT, script).run("check", "start.sh");
    assertThat(result.err()).contains("start.sh", why);
    assertThat(result.status()).isEqualTo(2);
  }

  private ParsedJson check(String script) {
    machine.file(SCRIPT, script.replace("BAD", OVERRIDE + "=10.3.0") + "\n");
    var result = machine.run("check", "--json", "--debug", "start.sh");
    assertThat(result.err()).isEmpty();
    return ParsedJson.parse(result.out());
  }

  private static List<Object> faults(ParsedJson json) {
    return json.list("findings").stream()
        .filter(finding -> !finding.get("severity").equals("note"))
        .map(finding -> finding.get("id"))
        .toList();
  }
}
