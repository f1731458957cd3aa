package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.EXECUTABLE_STACK;
import static rocvet.testing.Checked.assertThatDiagnosis;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rocvet.binary.ElfFile;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Action;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.testing.Compiled;

class ExecutableStackTest {
  private final Compiled rocm = Compiled.withRocmTorch();
  private final String module = rocm.addOn("ops", "", rocm.c10(), "-Wl,-z,execstack");

  @Test
  void aNewGlibcRefusesIt() {
    var diagnosis = under("2.41");
    assertThatDiagnosis(diagnosis).hasOnlyError(EXECUTABLE_STACK);
    assertThat(diagnosis.findings().getFirst().remedy().actions())
        .containsExactly(new Action.ClearExecutableStack(Path.of(module)));
  }

  @Test
  void anOlderOneOrTheTunableAllowsIt() {
    assertThatDiagnosis(under("2.40")).isHealthy();
    rocm.machine().env("GLIBC_TUNABLES", "glibc.rtld.execstack=2");
    assertThatDiagnosis(under("2.41")).isHealthy();
  }

  @Test
  void aLibraryWithNoStackHeaderIsNotOfferedToFix() throws IOException {
    var bytes = Files.readAllBytes(rocm.machine().files().at(module));
    var elf = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int at = (int) elf.getLong(32);
    while (elf.getInt(at) != ElfFile.PT_GNU_STACK) {
      at += 56;
    }
    elf.putInt(at, 0);
    rocm.machine().files().write(module, bytes);
    var diagnosis = under("2.41");
    assertThatDiagnosis(diagnosis).hasOnlyError(EXECUTABLE_STACK).isAutomatic(false);
    assertThat(diagnosis.findings().getFirst().remedy().text()).contains("-Wl,-z,noexecstack");
  }

  private Diagnosis under(String glibc) {
    var json =
        Snapshots.line(new Snapshot(rocm.machine().check().facts(), null, false))
            .replaceFirst("\"glibc\":[^,]+", "\"glibc\":\"" + glibc + "\"");
    return Snapshots.parse(json.getBytes(StandardCharsets.UTF_8)).diagnose(IgnoredCauses.NOTHING);
  }
}
