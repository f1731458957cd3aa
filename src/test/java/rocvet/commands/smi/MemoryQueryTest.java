package rocvet.commands.smi;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.host.Host;
import rocvet.testing.Captured;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Run;
import rocvet.testing.Tree;
import rocvet.text.Shell;

/** The launcher's own answer to memory queries, held to that of the Java code. */
class MemoryQueryTest {
  private static final String DEFERRED = "deferred";
  private static final List<String> QUERIES =
      List.of(
          "--query-gpu=memory.used --format=csv,nounits,noheader",
          "--format=csv --query-gpu=index,memory.total,memory.free",
          "--query-gpu=memory.free,index --format=nounits,csv",
          "--id=0 --query-gpu index,memory.used --format csv");

  @Test
  void itAgreesOnEveryCapturedMachine() throws IOException {
    var answered = new ArrayList<String>();
    for (var name : Captured.expected().keySet()) {
      if (agree(Captured.folder(name), List.of(Map.of())) == QUERIES.size()) {
        answered.add(name);
      }
    }
    assertThat(answered)
        .contains(
            "instinct-mi210-x8",
            "instinct-mi300x-x8-cpx",
            "instinct-mi308x-x8-cpx",
            "apu-strixpoint",
            "rdna3-rx7900xtx");
  }

  @Test
  void itAgreesOrDefersUnderRandomVariables() {
    var lists =
        List.of("0", "2,0", "1", "3,1,2", "0,0", "0, 1", "9", "", "01", "1,", "GPU-00a1", "$(id)");
    var overrides = List.of("10.3.0", "11.0.0", "10.2.0", "");
    var random = new Random(5);
    var settings = new ArrayList<Map<String, String>>();
    for (int i = 0; i < 60; i++) {
      var variables = new HashMap<String, String>();
      for (var name :
          List.of(
              "ROCR_VISIBLE_DEVICES",
              "HIP_VISIBLE_DEVICES",
              "CUDA_VISIBLE_DEVICES",
              "HSA_OVERRIDE_GFX_VERSION",
              "HSA_OVERRIDE_GFX_VERSION_2")) {
        var values = name.startsWith("HSA") ? overrides : lists;
        if (random.nextInt(name.endsWith("2") ? 10 : 3) == 0) {
          variables.put(name, values.get(random.nextInt(values.size())));
        }
      }
      settings.add(variables);
    }
    var machine = Machine.with(12, MI210).without("/dev/dri/renderD129");
    IntStream.range(0, 12)
        .forEach(
            card ->
                machine.file(
                    Machine.pci(card) + "/mem_info_vram_used", ((card + 1L) << 30) + "\n"));
    assertThat(agree(machine.files().root(), settings)).isBetween(30, 200);
  }

  @Test
  void itAgreesOnWhatTheProcessesOfPartitionsHold() {
    var files = Tree.temporary();
    Run.of("cp", "-a", Captured.folder("instinct-mi308x-x8-cpx") + "/.", files.root()).output();
    var process = "/sys/class/kfd/kfd/proc/" + ProcessHandle.current().pid();
    files.write("/proc/" + ProcessHandle.current().pid() + "/comm", "python\n");
    for (int node : List.of(2, 3, 9)) {
      files.write(
          process + "/vram_" + files.read(Machine.NODES + node + "/gpu_id").strip(),
          ((long) node << 28) + "\n");
    }
    assertThat(agree(files.root(), List.of(Map.of()))).isEqualTo(QUERIES.size());
  }

  @Test
  void aHookThatMayHideAGpuIsLeftToJava() {
    var machine = Machine.with(Card.RAPHAEL_IGPU, Card.RX_7900_XTX).rocmTorch();
    var root = machine.files().root();
    var active = Map.of("VIRTUAL_ENV", machine.files().at(Machine.VENV).toString());
    assertThat(agree(root, List.of(active))).isEqualTo(QUERIES.size());
    machine.run("fix", "--yes");
    assertThat(agree(root, List.of(active))).isZero();
    // A Python that the hook has run in passes its choice on.
    var called = new HashMap<>(active);
    called.put("CUDA_VISIBLE_DEVICES", "1");
    assertThat(agree(root, List.of(called))).isEqualTo(QUERIES.size() - 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lots\n", "-1\n", "a[$(id)]\n", "99999999999999999\n"})
  void aFigureThatMakesNoSenseIsLeftToJava(String text) {
    var machine = Machine.with(MI210).file(Machine.pci(0) + "/mem_info_vram_used", text);
    assertThat(agree(machine.files().root(), List.of(Map.of()))).isZero();
  }

  /** Compares each query under each set of variables, and counts those that the script answered. */
  private static int agree(Path root, List<Map<String, String>> settings) {
    var script = new StringBuilder("source src/main/launcher/libexec/memory.bash\n");
    for (var variables : settings) {
      var assignments =
          variables.entrySet().stream()
              .map(each -> Shell.assignment(each.getKey(), each.getValue()) + " ")
              .collect(Collectors.joining());
      QUERIES.forEach(
          query ->
              script.append(
                  assignments
                      + "rocvet_memory "
                      + query
                      + " 2>/dev/null || printf "
                      + DEFERRED
                      + "; printf '\\0'\n"));
    }
    var answers =
        List.of(Captured.on(root, "bash", "-c", script).bare().output().split("\0")).iterator();
    int answered = 0;
    for (var variables : settings) {
      for (var query : QUERIES) {
        var answer = answers.next();
        if (!answer.equals(DEFERRED)) {
          var java =
              Cli.run(new Host(root, variables, Path.of("/")), "", ("smi " + query).split(" "));
          assertThat(answer).as("%s %s %s", root, variables, query).isEqualTo(java.out());
          answered++;
        }
      }
    }
    return answered;
  }
}
