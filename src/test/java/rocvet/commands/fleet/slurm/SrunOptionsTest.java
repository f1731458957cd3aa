package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.text.BadInputException;

class SrunOptionsTest {
  private static SrunOptions parse(String words) {
    return SrunOptions.parse(List.of(words.split(" ")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-N4", "-N 4", "--nodes=4", "--nodes 4"})
  void findsTheNodeCountHoweverItIsWritten(String count) {
    var options = parse("--exclusive --gres gpu:8 " + count + " -p gpu");
    assertThat(options.nodeCount()).contains(4);
    assertThat(options.value("partition")).contains("gpu");
    assertThat(options.others()).containsExactly("--exclusive", "--gres", "gpu:8", "-p", "gpu");
  }

  @Test
  void aWrappersOptionsAreNotSruns() {
    var options = parse("-w n1 -u --overlap apptainer exec -e -w -o layer image.sif");
    assertThat(options.selection()).containsExactly("-w", "n1");
    assertThat(String.join(" ", options.others()))
        .isEqualTo("--overlap apptainer exec -e -w -o layer image.sif");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-o out", "--error=err", "--pty", "-N", "--partition"})
  void refusesWhatWouldTakeTheOutputOrTheCommand(String words) {
    assertThatThrownBy(() -> parse(words)).isInstanceOf(BadInputException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "-N2 --ntasks-per-node=2, -N2",
    "-n 4 -N2, -N2",
    "-N2 --ntasks-per-gpu 1, -N2",
    "-n4, -n4"
  })
  void aJobsTaskCountsLeaveOneTaskANode(String words, String kept) {
    assertThat(parse(words).selection()).containsExactly(kept);
    assertThat(parse(words).others()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A", "b", "B", "c", "C", "d", "D", "G", "i", "J", "L", "m", "M", "p", "q", "S", "t", "T",
        "W", "x"
      })
  void aShortOptionsValueIsNotTakenForTheWrapper(String letter) {
    assertThat(parse("-" + letter + " 30 -N2").selection()).containsExactly("-N2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-E", "-H", "-I", "-I30", "-k", "-K", "-K1", "-l", "-O", "-s", "-v", "-X"})
  void aFlagLeavesTheWrapperAlone(String flag) {
    assertThat(parse(flag + " env -N2").others()).containsExactly(flag, "env", "-N2");
  }

  @Test
  void shortOptionsMayShareAHyphen() {
    var options = parse("-lQN 4 -sup gpu");
    assertThat(options.nodeCount()).contains(4);
    assertThat(options.others()).containsExactly("-l", "-s", "-p", "gpu");
    assertThatThrownBy(() -> parse("-lo out")).hasMessageContaining("--output cannot be used");
  }

  @ParameterizedTest
  @CsvSource({
    "-N2 --ntasks-per-node=8 --gpus-per-task=1, --gpus-per-node=8",
    "-N2 -n8 --gpus-per-task mi210:2, --gpus-per-node=mi210:8",
    "-w n[1-2] -n16 --gpus-per-task=1, --gpus-per-node=8",
    "-n4 --gpus-per-task=2, --gpus-per-node=2",
    "-N2 --gres=gpu:8 --gpus-per-task=1 --gpu-bind=closest, --gres=gpu:8"
  })
  void theOneTaskGetsTheGpusOfAllANodesTasks(String words, String asked) {
    assertThat(parse(words).others()).containsExactly(asked);
  }
}
