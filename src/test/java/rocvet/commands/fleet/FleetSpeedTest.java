package rocvet.commands.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.facts.Speed.Rates;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.testing.CardState;
import rocvet.testing.Machine;
import rocvet.testing.Measured;
import rocvet.testing.ParsedJson;

class FleetSpeedTest {
  private final Machine node = CardState.healthy(2, MI210);
  private final Machine login = Machine.with();

  private void add(String name, String runtime, Rates... rates) {
    var snapshot = new Snapshot(Measured.of(node, runtime, rates), name, false);
    login.file("/nodes/" + name + ".json", Snapshots.line(snapshot));
  }

  private void add(String name, int first, int second) {
    add(name, "6.4", Measured.teraflops(first), Measured.teraflops(second));
  }

  private ParsedJson fleet() {
    return ParsedJson.parse(login.run("fleet", "/nodes", "--json", "--strict").out());
  }

  @Test
  void figuresThatDifferALittleSplitNoGroup() {
    add("n1", 140, 150);
    add("n2", 133, 141);
    add("n3", "6.4", Rates.NONE, Rates.NONE);
    add("n4", "6.1", Measured.teraflops(90), Measured.teraflops(91));
    var fleet = fleet();
    assertThat(fleet.each("groups", "range")).containsExactly("n[1-4]");
    assertThat(fleet.get("speed.1.gpus.0.rates.matmul_flops")).isEqualTo(133_000_000_000_000L);
  }

  @Test
  void aNodeWhoseGpusAreAllSlowShowsOnlyInTheFleet() {
    add("n1", 70, 71);
    List.of("n2", "n3").forEach(name -> add(name, 140, 140));
    var fleet = fleet();
    assertThat(fleet.get("exclude")).isEqualTo("n1");
    assertThat(fleet.each("groups.1.findings", "id")).containsExactly("gpu-slow", "gpu-slow");
    assertThat(login.run("fleet", "/nodes").out())
        .contains("equal GPUs in the fleet reach 140 TFLOPS", "n1, GPU 0");
    assertThat(login.run("fleet", "/nodes/n1.json", "--strict").status()).isZero();
  }

  @Test
  void aReportOfTheSnapshotHasTheFigures() {
    add("n1", 140, 70);
    assertThat(login.run("report", "--from", "/nodes/n1.json").out())
        .contains("#### Speed", "70.0 TFLOPS", "gpu-slow");
  }
}
