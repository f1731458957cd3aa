package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.fuzz.FuzzTarget;
import rocvet.survey.build.DeadPaths;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** The CMake targets that torch exports: they are read, repaired in both ways, and read again. */
class CmakeFuzzTest extends FuzzTarget {
  private final Machine machine = BuildMachine.healthy(Card.MI210);
  private final Facts facts = machine.check().facts();

  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            """
            get_filename_component(_IMPORT_PREFIX "${CMAKE_CURRENT_LIST_FILE}" PATH)
            add_library(c10_hip SHARED IMPORTED)
            set_target_properties(c10_hip PROPERTIES
              INTERFACE_LINK_LIBRARIES "c10;/opt/rocm/lib/libamdhip64.so;/opt/rocm/lib/libgone.a"
            )
            """,
            """
            # /opt/rocm/lib/libMIOpen.so
              IMPORTED_LINK_DEPENDENT_LIBRARIES_RELEASE "\\$<LINK_ONLY:/opt/rocm/lib/libMIOpen.so.1>;m"
            """)
        .map(Edit::bytes)
        .toList();
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    machine.files().write(BuildMachine.TARGETS, input);
    var own = machine.host();
    var found = DeadPaths.read(own, facts);
    var mendable = found.stream().filter(path -> path.standIn() != null).toList();
    if (mendable.isEmpty()) {
      return found;
    }
    var correction = new CmakeCorrection(own, mendable);
    var edited = CmakeEdits.of(own, facts, Path.of(Machine.VENV), mendable).getLast();
    assertThat(edited.newLines()).hasSameSizeAs(edited.oldLines());
    machine.files().write(BuildMachine.TARGETS, Edit.bytes(edited.newBytes()));
    assertThat(DeadPaths.read(own, facts))
        .as("what the repair leaves")
        .noneMatch(path -> path.standIn() != null);
    return List.of(found, CmakeEdits.reasons(mendable), correction.folder());
  }
}
