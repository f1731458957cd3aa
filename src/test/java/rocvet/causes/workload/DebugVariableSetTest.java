package rocvet.causes.workload;

import static rocvet.diagnosis.Catalog.DEBUG_VARIABLE_SET;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Machine;

class DebugVariableSetTest {
  @ParameterizedTest
  @CsvSource({
    "AMD_SERIALIZE_KERNEL, 3, 0",
    "HIP_LAUNCH_BLOCKING, 1, 0",
    "AMD_LOG_LEVEL, 3, 1",
    "ROCBLAS_LAYER, 2, off"
  })
  void onlyAValueThatSlowsCounts(String name, String slow, String harmless) {
    var machine = Machine.with(MI210).rocmTorch();
    assertThatCheck(machine.env(name, slow))
        .hasOnlyWarning(DEBUG_VARIABLE_SET)
        .hasCommands("unset " + name);
    assertThatCheck(machine.env(name, harmless)).isHealthy();
  }
}
