package rocvet.commands.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.CardState.healthy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.CardState;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

class FleetHealthTest {
  private final Machine login = Machine.with();

  private void gather(Machine node, String... names) {
    for (var name : names) {
      var snapshot = node.env("SLURMD_NODENAME", name).run("report", "--json", "--no-redact");
      login.file("/nodes/" + name + ".json", snapshot.out());
    }
  }

  private static Machine server(String model, int cards) {
    return Machine.with(cards, MI210)
        .rocmTorch()
        .file("/sys/class/dmi/id/product_name", model + "\n");
  }

  private String exclude(String... more) {
    var words = Stream.concat(Stream.of("fleet", "/nodes", "--format", "exclude"), Stream.of(more));
    return login.run(words.toArray(String[]::new)).out().strip();
  }

  private List<Object> groups() {
    return List.copyOf(
        ParsedJson.parse(login.run("fleet", "--json", "/nodes").out()).each("groups", "range"));
  }

  @Test
  void readingsSplitNoGroupAndASickNodeIsBad() {
    var node = healthy(2, MI210);
    var card = CardState.of(node, 1);
    gather(node, "n1");
    gather(card.errors("umc", 0, 77).badPages("RR").junction(103).busy(100).machine(), "n2");
    gather(card.errors("umc", 1, 0).machine(), "n3");
    gather(card.errors("umc", 9, 4).machine(), "n4");
    gather(card.errors("umc", 0, 0).link("2.5", 16).machine(), "n5");
    CardState.of(card.link("16.0", 16).machine(), 0).errors("umc", 1, 0);
    gather(node, "n6");
    assertThat(groups()).containsExactly("n[1-2]", "n[3-4]", "n5", "n6");
    assertThat(exclude()).isEqualTo("n[3-4,6]");
    assertThat(exclude("--strict")).isEqualTo("n[3-6]");
  }

  @Test
  void aNodeIsHeldAgainstItsOwnServerModel() {
    gather(server("G262-ZO0", 4), "big1", "big2");
    gather(server("G262-ZO0", 3), "big3");
    gather(server("R7525", 3), "small1", "small2");
    gather(server("AS-4124GS", 4), "other1");
    assertThat(exclude("--strict")).isEqualTo("big3");
    assertThat(groups()).containsExactly("big[1-2],other1", "small[1-2]", "big3");
    assertThat(login.run("fleet", "/nodes").out())
        .contains(
            "error[gpu-missing]: this node has 3 of 4 GPUs", "the model G262-ZO0 have 4 GPUs");
    assertThat(exclude("--ignore", "gpu-missing")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "To Be Filled By O.E.M.", "Standard PC (i440FX + PIIX, 1996)"})
  void withNoModelItIsOnlyAWarning(String model) {
    gather(server(model, 2), "n1", "n2");
    gather(server(model, 1), "n3");
    assertThat(exclude()).isEmpty();
    assertThat(exclude("--strict")).isEqualTo("n3");
  }

  @Test
  void halfTheNodesOrThoseWithOtherGpusAreNoMeasure() {
    gather(server("R7525", 3), "n1");
    gather(server("R7525", 2), "n2");
    gather(
        Machine.with(4, RX_7900_XTX).rocmTorch().file("/sys/class/dmi/id/product_name", "R7525\n"),
        "n3",
        "n4",
        "n5");
    assertThat(exclude("--strict")).isEmpty();
  }

  @Test
  void healthLeavesPythonOut() {
    gather(healthy(1, MI210), "n1");
    gather(healthy(1, MI210).python("3.11.2"), "n2");
    gather(healthy(1, MI210).without(Machine.VENV).env("VIRTUAL_ENV", null), "n3");
    login.file("/nodes/n4.json", healthy(1, MI210).run("health", "--format", "snapshot").out());
    assertThat(exclude()).isEqualTo("n2");
    var json = ParsedJson.parse(login.run("fleet", "--health", "--json", "/nodes").out());
    assertThat(json.each("groups", "range")).containsExactly("n[1-4]");
    assertThat(json.get("verdict")).isEqualTo("ok");
  }
}
