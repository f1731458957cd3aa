package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.text.BadInputException;

/** A stranger's snapshot, which is parsed, diagnosed and shown in each of three ways. */
class SnapshotFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    var healthy = Fixtures.taken(Fixtures.radeon());
    var faulty =
        BuildMachine.linking(
                BuildMachine.healthy(Card.RX_6700_XT, Card.MI210), "/opt/rocm/lib/libamdhip64.so")
            .env("HIP_VISIBLE_DEVICES", "0,1")
            .env("HSA_OVERRIDE_GFX_VERSION", "11.0.0");
    return Stream.of(
            Snapshots.line(healthy),
            Snapshots.line(Fixtures.taken(faulty)),
            Snapshots.packed(healthy))
        .map(text -> text.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    try {
      Snapshots.parse(input);
    } catch (BadInputException e) {
      throw new IOException(e.getMessage(), e);
    }
    files.write("given", input);
    var shown = new ArrayList<String>();
    for (var command : List.of("check -v", "check --json", "report --format html")) {
      var result = Cli.run(host, "", (command + " --debug --from given").split(" "));
      assertThat(result.err()).doesNotContain("internal error");
      shown.add(result.out());
    }
    return shown;
  }
}
