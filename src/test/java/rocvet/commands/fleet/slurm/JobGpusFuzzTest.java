package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.fuzz.FuzzTarget;

/** What {@code scontrol -d show job} prints. */
class JobGpusFuzzTest extends FuzzTarget {
  private static final String ARRAY =
      """
      JobId=8 ArrayJobId=8 ArrayTaskId=2 JobName=train
         JOB_GRES=gpu:mi210:19
           Nodes=n[1-2] CPU_IDs=0-1 Mem=1 GRES=gpu:mi210:8(IDX:0-7)
           Nodes=n3 CPU_IDs=0-1 Mem=1 GRES=nic:1(CNT:1),gpu:mi210:2(IDX:0,3),gpu:mi100:1(IDX:4)
           Nodes=n4 CPU_IDs=0-1 Mem=1 GRES=

      JobId=81 ArrayJobId=8 ArrayTaskId=1 JobName=train
           Nodes=n1 CPU_IDs=2-3 Mem=1 GRES=gpu:1(IDX:8)
      """;

  @Test
  void countsTheGpusOfOneJob() {
    assertThat(JobGpus.parse("8", ARRAY).byNode())
        .isEqualTo(Map.of("n1", 8, "n2", 8, "n3", 3, "n4", 0));
  }

  @Override
  protected List<byte[]> seeds() {
    return List.of(ARRAY.getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected Object parse(byte[] input) {
    return JobGpus.parse("8", new String(input, StandardCharsets.UTF_8));
  }
}
