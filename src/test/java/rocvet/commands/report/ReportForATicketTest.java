package rocvet.commands.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.text.NamedMachines;

class ReportForATicketTest {
  private static final String LOG =
      """
      loading the private data set
      gpunode17:12:34 [0] NCCL WARN socketStartConnect: Connect to 10.1.2.3<4000> failed : Software caused connection abort
      RuntimeError: HIP error: invalid device function on gpunode07 in /home/ada/a.py /scratch/acmelab/x \
      HF_TOKEN=Zq81secretly ``` <b>
      """;

  private final Machine machine =
      Machine.with(Card.RX_6700_XT).rocmTorch().file("/proc/sys/kernel/hostname", "gpunode07\n");

  @Test
  void theLogsDecidingLinesAreAddedAndRedacted() {
    for (var format : List.of("markdown", "html")) {
      assertThat(run(LOG, "report", "--log", "-", "--format", format))
          .contains(
              "torch-kernels-missing (confirmed)",
              "Line 3:\n"
                  + "RuntimeError: HIP error: invalid device function on host in /home/user/a.py")
          .doesNotContain("private data set", "gpunode", "/ada", "acmelab", "Zq81", "10.1.2.3");
    }
    var report = run(LOG, "report", "--log", "-");
    assertThat(report).contains("````text\n");
    assertThat(run(report, "explain")).contains("invalid device function", "(confirmed)");
    assertThat(run(LOG, "report", "--log", "-", "--no-redact"))
        .contains("/scratch/acmelab")
        .doesNotContain("Zq81");
  }

  @Test
  void otherNodesAreHiddenAndVersionsAreNot() {
    assertThat(
            NamedMachines.withoutNodeNames(
                NamedMachines.withoutAddresses("n17:1:2 [0] to 10.1.2.3:80, [fd00::7]:22")))
        .isEqualTo("host:1:2 [0] to address:80, [address]:22");
    var versions = "version 6.2.0.1, libhip.so.6.4.1.2, a==1.2.3.4, 127.0.0.1, 32.0.21025.1";
    assertThat(NamedMachines.withoutAddresses(versions)).isEqualTo(versions);
  }

  @Test
  void soAreTheNodesThatLaunchersName() {
    for (var line :
        List.of(
            "srun: error: %s: task 0: Segmentation fault (core dumped)",
            "slurmstepd: error: *** STEP 12.0 ON %s CANCELLED AT 2025-01-01T10:00:00 ***",
            "slurmstepd-%s: error: Detected 1 oom_kill event",
            "srun: error: Node failure on %s",
            "[%s:12345] *** Process received signal ***",
            "[%s:12345:0:12345] Caught signal 11",
            "mpirun noticed that process rank 0 with PID 0 on node %s exited on signal 11",
            "The client socket has failed to connect to [%s]:29500",
            "timed out while trying to connect to (%s, 29500).",
            "Connection closed by remote peer %s<41234>",
            "host : %s")) {
      assertThat(NamedMachines.withoutNodeNames(line.formatted("n17.lab.edu")))
          .isEqualTo(line.formatted("host"));
    }
    var kept = "[ProcessGroupNCCL.cpp:1414] [core.py:1234] [cuda:0] connect to [localhost]:29500";
    assertThat(NamedMachines.withoutNodeNames(kept)).isEqualTo(kept);
  }

  @Test
  void aCauseThatTheMachineRulesOutIsNamedAndAKernelsLineHasItsTime() {
    var stack = "ImportError: libamdhip64.so: cannot enable executable stack as shared object";
    assertThat(run(stack + " requires: Invalid argument", "report", "--log", "-"))
        .contains("The log fits executable-stack, which this machine does not have now.");
    var lost = "[  812.000001] amdgpu 0000:03:00.0: amdgpu: device lost from bus!";
    assertThat(run(lost, "report", "--log", "-")).contains("Line 1 (812 s after boot):\n");
  }

  @Test
  void aLogThatCannotBeAddedIsRefused() {
    assertThat(machine.run("report", "--log", "absent.log").err()).contains("absent.log: no such");
    assertThat(machine.run("report", "--log", "-", "--json").status()).isEqualTo(2);
    assertThat(machine.run("report", "--log", "-", "--from", "-").status()).isEqualTo(2);
  }

  @Test
  void theDateIsWhenTheMachineWasRead() {
    var before = Instant.now().minusSeconds(1);
    var snapshot = machine.run("report", "--json").out();
    var taken = ParsedJson.parse(snapshot).get("inventory.taken").toString();
    assertThat(Instant.parse(taken)).isBetween(before, Instant.now());
    for (var format : List.of("markdown", "html")) {
      assertThat(
              run(
                  snapshot.replace(taken, "2025-03-04T05:06:07Z"),
                  "report",
                  "--from",
                  "-",
                  "--format",
                  format))
          .contains("Taken on 2025-03-04 05:06:07 UTC.");
    }
    assertThat(run(snapshot.replace(taken, "@all"), "report", "--from", "-"))
        .doesNotContain("Taken on");
  }

  @Test
  void keepHostKeepsNothingElse() {
    var kept = run(LOG, "report", "--log", "-", "--keep-host");
    assertThat(kept)
        .contains("Host: gpunode07", "on gpunode07", "\"node\":\"gpunode07\"", "name is kept")
        .doesNotContain("/ada", "acmelab", "Zq81");
    assertThat(run(kept, "report", "--from", "-")).doesNotContain("gpunode07");
  }

  private String run(String input, String... arguments) {
    var result = Cli.run(machine.host(), input, arguments);
    assertThat(result.err()).isEmpty();
    return result.out();
  }
}
