package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Orders of lines that a real cluster gives only by chance. SlurmTest has the real one. */
class SrunOutputTest {
  private final Map<String, String> answers = new LinkedHashMap<>();
  private final SrunOutput transcript =
      new SrunOutput(
          "t",
          Path.of("/opt/rocvet"),
          answer ->
              assertThat(
                      answers.put(
                          answer.node(),
                          answer instanceof NodeAnswer.Printed printed
                              ? new String(printed.output(), StandardCharsets.UTF_8)
                              : ((NodeAnswer.None) answer).reason()))
                  .isNull(),
          _ -> {});

  private void read(String text) {
    text.lines().forEach(transcript::accept);
  }

  @Test
  void interleavedFramesAreSortedByTheirLabels() {
    read(
        """
        srun: launching StepId=7.0 on host n1, 1 tasks: 0
        srun: launching StepId=7.0 on host n2, 1 tasks: 10
         0: Welcome@t@ same-host begin
        10: @t@ same-host begin
         0: @t@ same-host data 0 YWJj
        10: @t@ same-host data 0 eHl6
         0: @other@ same-host end 0
         0: srun: error: Node failure on n2
         0: @t@ same-host data 1 ZGVm
        10: @t@ same-host end 1
         0: @t@ same-host end 0
         0: @t@ same-host end 2
        """);
    assertThat(answers).isEqualTo(Map.of("n1", "abcdef", "n2", "xyz"));
    assertThat(transcript.step()).contains("7.0");
  }

  @Test
  void withoutSrunsLogTheTasksSayWhoIsExpected() {
    read("0: @t@ n1 begin n[1-3]\n0: @t@ n1 missing\n");
    assertThat(answers).isEqualTo(Map.of("n1", "rocvet is not at /opt/rocvet there"));
    assertThat(transcript.waiting()).containsOnlyKeys("n2", "n3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2 ZGVm", "1 Z#Vm"})
  void aLostOrGarbledFrameIsNoticed(String frame) {
    read("@t@ n1 data 0 YWJj\n@t@ n1 data " + frame + "\n@t@ n1 end 0\n");
    assertThat(answers.get("n1")).contains("damaged");
  }

  @Test
  void anEndlessAnswerIsDropped() {
    var piece = "A".repeat(60_000);
    IntStream.range(0, 400).forEach(number -> read("@t@ n1 data " + number + " " + piece));
    read("@t@ n1 end 0");
    assertThat(answers.get("n1")).isEqualTo("it printed more than 16 MiB");
  }

  @Test
  void aFailedNodeIsBlamedAndThoseKilledWithItAreNot() {
    read(
        """
        srun: launching 7.0 on host n1, 1 tasks: 0
        srun: launching 7.0 on host n2, 1 tasks: 1
        srun: error: Node failure on n2
        srun: error: n1: task 0: Killed
        """);
    assertThat(answers).containsOnlyKeys("n2");
    assertThat(transcript.lostNode()).isTrue();
    assertThat(transcript.waiting()).containsOnlyKeys("n1");
  }
}
