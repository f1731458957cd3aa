package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static rocvet.testing.Card.MI210;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Alone;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Patience;
import rocvet.testing.Run;
import rocvet.testing.Tree;
import rocvet.text.Shell;

/** The built image on a real Slurm of four nodes, of which n3 lacks a GPU. */
class SlurmTest {
  private static Cluster cluster;
  private static List<Object> fleet;

  @BeforeAll
  static void start() throws IOException {
    var usual = Machine.with(2, MI210).rocmTorch();
    fleet =
        List.of(Needs.launcher(), "fleet", "--slurm", "--python", usual.files().at(Machine.VENV));
    cluster = new Cluster(usual, usual, Machine.with(MI210), usual);
  }

  @AfterAll
  static void stop() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
  }

  @AfterEach
  void noJobIsLeft() {
    cluster.await("", "squeue", "-h");
  }

  /** A wrapper, which runs that shell code on each node before rocvet's task. */
  private static List<String> wrapper(String code) {
    return List.of("sh", "-c", code + "\nexec \"$@\"", "wrapper");
  }

  private static Map<Object, Object> reasons(ParsedJson json) {
    return json.list("unreachable").stream()
        .collect(Collectors.toMap(each -> each.get("node"), each -> each.get("reason")));
  }

  @Test
  void theOddNodeIsNamedWithItsDifferenceWhateverElseIsPrinted() {
    var noise =
        """
        printf 'Welcome to %s' $SLURMD_NODENAME
        head -c 100000 /dev/zero | tr '\\0' x
        (for i in $(seq 40); do printf '{"chatter": %s' $i; sleep 0.02; done) &
        unset SLURMD_NODENAME\
        """;
    var result = cluster.run(fleet, "--", "-N4", "--label", "-u", wrapper(noise)).finish();
    assertThat(result.out())
        .contains(
            "n[1-2,4]  3 nodes",
            "n3  1 node, unlike",
            "4 nodes: 3 are alike, 1 differs, 1 has a warning.")
        .containsPattern("GPUs +1 x .*MI210.* instead of +2 x ");
    assertThat(result.status()).as(result.out()).isZero();
  }

  @Test
  void insideAnAllocationEachNodeIsAskedOnceBesideARunningStep() {
    var script = "srun sleep 60 & until squeue -hs | grep -q sleep; do sleep 0.1; done; \"$@\"";
    var result =
        cluster
            .run(
                "salloc",
                "-Q",
                "-w",
                "n[2-3]",
                "-n4",
                "sh",
                "-c",
                script,
                "sh",
                fleet,
                "--json",
                "--timeout=120")
            .finish();
    var json = ParsedJson.parse(result.out());
    assertThat(json.each("groups", "nodes")).containsExactly(List.of("n2"), List.of("n3"));
    assertThat(json.list("unreachable")).isEmpty();
  }

  @Test
  void aJobThatIsNamedFromOutsideHasAllItsNodesAsked() {
    var script = "exec env -i PATH=$PATH SLURM_CONF=$SLURM_CONF \"$@\" --jobid=$SLURM_JOB_ID";
    var result = cluster.run("salloc", "-Q", "-N2", "sh", "-c", script, "sh", fleet, "--").finish();
    assertThat(result.out()).contains("n[1-2]  2 nodes\n");
  }

  @Test
  void nodesThatFailAreListedWithTheReasonAndTheOthersAreKept() {
    var faults =
        """
        case $SLURMD_NODENAME in
          n2) head -c 3000 /dev/urandom; printf '\\nFATAL: no image\\n'; exit 255;;
          n3) exit 0;;
          n4) exec unshare --mount sh -c 'mount -t tmpfs none "$0" && exec "$@"' %s "$@";;
        esac\
        """
            .formatted(Shell.quote(Needs.launcher().getParent()));
    var result = cluster.run(fleet, "--json", "--", "-N4", wrapper(faults)).finish();
    var json = ParsedJson.parse(result.out());
    assertThat(json.each("groups", "range")).containsExactly("n1");
    assertThat(reasons(json))
        .containsOnly(
            entry("n2", "its task ended without running rocvet (exit status 255): FATAL: no image"),
            entry("n3", "its task ended without running rocvet (exit status 0)"),
            entry("n4", "rocvet is not at " + Needs.launcher() + " there"));
    assertThat(json.get("exclude")).isEqualTo("n[2-4]");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  @Alone
  void aNodeThatHangsIsGivenUpOn() {
    var hang = wrapper("[ $SLURMD_NODENAME != n2 ] || sleep 600");
    var progress = "1 of 2 nodes answered; waiting for n2";
    var result =
        Patience.withLimit(
            8,
            seconds ->
                cluster
                    .run(fleet, "--json", "--timeout=" + seconds, "--", "-w", "n[1-2]", hang)
                    .finish(),
            run -> run.err().contains(progress));
    var json = ParsedJson.parse(result.out());
    assertThat(json.each("groups", "range")).containsExactly("n1");
    assertThat((String) reasons(json).get("n2")).containsPattern("^no answer within (8|24) s");
    assertThat(result.err()).contains(progress);
  }

  @Test
  void aNodeThatSlurmKnowsToBeOutDoesNotHoldUpTheJob() {
    cluster.run("scontrol", "update", "nodename=n[2-4]", "state=drain", "reason=bad DIMM").output();
    try {
      for (var nodes : List.of("-N4", "--nodelist=n[1-4]")) {
        var result = cluster.run(fleet, "--timeout=120", "--", nodes).finish();
        assertThat(result.out())
            .contains(
                "n1  1 node\n",
                "n[2-4]  3 nodes, unreachable\n  Slurm has it as drained: bad DIMM");
        assertThat(result.status()).isEqualTo(1);
      }
      assertThat(cluster.run(fleet, "--", "-w", "n2").finish().status()).isEqualTo(2);
    } finally {
      cluster.run("scontrol", "update", "nodename=n[2-4]", "state=resume").output();
      cluster.await("idle", "sinfo", "-ho", "%T");
    }
  }

  @Test
  void aFailureOfSrunOrOfRocvetOnTheNodesIsQuoted() {
    var refused = cluster.run(fleet, "--", "-N1", "-p", "nowhere").finish();
    assertThat(refused.err()).contains("srun started no task", "nvalid partition");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(cluster.run(fleet, "--", "--bogus", "-N1").finish().err())
        .contains("srun started no task: unrecognized option")
        .doesNotContain("without -N");
    var failed = cluster.run(fleet, "--python", "/no such/'env", "--", "-N1").finish();
    assertThat(failed.out()).contains("n1  1 node, unreachable", "status 2", "/no such/'env");
    assertThat(failed.status()).isEqualTo(2);
  }

  @Test
  void theTestRunsOnTheNodes() {
    var result =
        cluster
            .run(fleet, "--json", "--test", "--python", Needs.environment("pip-cpu"), "--", "-N1")
            .finish();
    assertThat(ParsedJson.parse(result.out()).list("groups.0.steps"))
        .extracting(step -> step.get("name") + " " + step.get("result"))
        .contains("torch-import pass", "torch-devices fail");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void theSpeedIsAskedOfTheNodes() {
    for (var mode : List.of(fleet, List.of(Needs.launcher(), "fleet", "--slurm", "--health"))) {
      var result = cluster.run(mode, "--json", "--speed", "--", "-wn1").finish();
      // A real HIP, if there is one, finds no GPU behind these device files.
      assertThat(ParsedJson.parse(result.out()).each("speed", "problem"))
          .as(result.out())
          .singleElement()
          .isNotNull();
    }
  }

  @Test
  @Alone
  void aJobThatDoesNotStartInTimeIsTakenFromTheQueue() {
    var result = cluster.run(fleet, "--timeout=1", "--", "-N1", "--begin=now+1hour").finish();
    assertThat(result.err()).contains("Slurm did not start the job within 1 s");
    assertThat(result.status()).isEqualTo(2);
  }

  /** A terminal signals the whole group of processes, and kill only rocvet. */
  @ParameterizedTest
  @CsvSource({"INT, -, RUNNING, 130", "INT, -, PENDING, 130", "TERM, '', RUNNING, 143"})
  void anInterruptLeavesNoJob(String signal, String group, String state, int status)
      throws Exception {
    var begin = state.equals("PENDING") ? "--begin=now+1hour" : "--begin=now";
    var rocvet =
        new ProcessBuilder(cluster.login("setsid", fleet, "--", "-N4", begin, wrapper("sleep 600")))
            .start();
    try {
      cluster.await(state, "squeue", "-ho", "%T");
      Run.of("bash", "-c", "kill -" + signal + " -- " + group + rocvet.pid()).output();
      assertThat(rocvet.waitFor(Duration.ofMinutes(2))).isTrue();
      assertThat(rocvet.exitValue()).isEqualTo(status);
      assertThat(rocvet.getInputStream().readAllBytes()).isEmpty();
      assertThat(cluster.run("squeue", "-h", "-t", "PENDING,RUNNING").output()).isEmpty();
    } finally {
      rocvet.destroy();
    }
  }

  @Test
  @Alone
  void givingUpInsideAnAllocationEndsTheStepAndKeepsTheJob() {
    var script =
        """
        "$@" >&2
        for _ in $(seq 900); do [ "$(squeue -hs)" ] || break; sleep 0.1; done
        squeue -ho %T; squeue -hs -o %j
        """;
    var job = List.of("salloc", "-Q", "-N2", "sh", "-c", script, "sh");
    var result =
        Patience.withLimit(
            1,
            seconds ->
                cluster
                    .run(job, fleet, "--timeout=" + seconds, "--", wrapper("sleep 600"))
                    .finish(),
            run -> !run.err().contains("did not start the job"));
    assertThat(result.err()).contains("n[1-2]  2 nodes, unreachable");
    assertThat(result.out()).isEqualTo("RUNNING\n");
  }

  /** srun then aborts the whole step, so the node that was slower than that is asked again. */
  @Test
  @Alone
  void aNodeThatCrashedUnnoticedCostsNoOtherResult() throws IOException {
    var usual = Machine.with(MI210);
    var asked = Shell.quote(usual.files().at("asked"));
    try (var other = new Cluster(usual, usual, usual)) {
      other.crash("n2");
      var slow =
          wrapper(
              "[ $SLURMD_NODENAME != n3 ] || [ -e %s ] || { touch %s; sleep 600; }"
                  .formatted(asked, asked));
      var result = other.run("salloc", "-Q", "-N3", fleet, "--json", "--", slow).finish();
      var json = ParsedJson.parse(result.out());
      assertThat(json.each("groups", "range")).containsExactly("n[1,3]");
      assertThat((String) reasons(json).get("n2")).startsWith("Slurm could not start a task there");
      assertThat(result.err()).contains("asking n3 again");
    }
  }

  /** Slurm shows a task its GPUs in ROCR_VISIBLE_DEVICES. */
  @ParameterizedTest
  @CsvSource({
    "-w n[1-2] --ntasks-per-node=2 --gpus-per-task=1, 'n1=0,1 n2=0,1'",
    "-w n[1-2] --gpus=4 --ntasks-per-gpu=1, 'n1=0,1 n2=0,1'",
    "-w n[2-3] --gpus=3, 'n2=0,1 n3=0'",
    "-w n1 --gres=gpu:1, n1=0",
    "-w n1, n1="
  })
  void insideAJobTheTaskGetsAllOfTheJobsGpusAndNoOthers(String job, String expected) {
    var salloc = List.of(("salloc -Q " + job).split(" "));
    var settings =
        List.of("env", "SLURM_STEP_GRES=none", "SLURM_GPU_BIND=map_gpu:0", "SRUN_CPUS_PER_TASK=9");
    assertThat(gpusOfTasks(salloc, settings, fleet, "--timeout=120", "--")).isEqualTo(expected);
  }

  @Test
  void aRequestForGpusByTaskGetsThoseOfAllTheTasks() {
    assertThat(
            gpusOfTasks(
                fleet, "--", "-W", "30", "-lwn1", "--ntasks-per-node=2", "--gpus-per-task=1"))
        .isEqualTo("n1=0,1");
  }

  private static String gpusOfTasks(Object... command) {
    var files = Tree.temporary().write("seen", "");
    var words = new ArrayList<>(List.of(command));
    words.add(
        wrapper(
            "echo $SLURMD_NODENAME=$ROCR_VISIBLE_DEVICES >>"
                + Shell.quote(files.at("seen"))
                + "; exit"));
    var result = cluster.run(words.toArray()).finish();
    assertThat(result.err()).contains("ended without running rocvet (exit status 0)");
    return files.read("seen").lines().sorted().collect(Collectors.joining(" "));
  }
}
