package rocvet.causes.health;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.Card.RX_7800_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.CardState.healthy;
import static rocvet.testing.Measured.teraflops;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.facts.Speed.Rates;
import rocvet.testing.CardState;
import rocvet.testing.Machine;
import rocvet.testing.Measured;
import rocvet.text.Words;

class GpuSlowTest {
  private static final Rates SLOW_LINK = new Rates(null, null, 6_000_000_000L, null);

  /** Such as "warning 1". */
  private static List<String> slow(Machine machine, Rates... rates) {
    return Diagnosis.of(Measured.of(machine, "6.4", rates), IgnoredCauses.NOTHING, Scope.NODE)
        .findings()
        .stream()
        .filter(Catalog.GPU_SLOW::is)
        .map(finding -> finding.severity() + " " + Words.ranges(finding.gpus()))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "10, ''",
    "100 81, ''",
    "100 79, warning 1",
    "100 100 150, ''",
    "20 20 20 20, ''",
    "100 50 100 50, warning 1;warning 3"
  })
  void aGpuIsSlowAFifthBelowTheMedianOfTheOthers(String figures, String expected) {
    var rates =
        Stream.of(figures.split(" "))
            .map(figure -> teraflops(Integer.parseInt(figure)))
            .toArray(Rates[]::new);
    assertThat(String.join(";", slow(healthy(rates.length, MI210), rates))).isEqualTo(expected);
  }

  @Test
  void onlyEqualsCount() {
    var otherLink = CardState.of(healthy(2, MI210), 1).slotCanDo("8.0", 16).link("8.0", 16);
    var otherMode = CardState.of(healthy(2, MI300X), 1).file("current_memory_partition", "NPS4\n");
    var fewerUnits =
        healthy(2, RX_7900_XTX)
            .property(0, "simd_per_cu", 2)
            .property(1, "simd_per_cu", 2)
            .property(1, "simd_count", 60);
    for (var machine :
        List.of(
            Machine.with(RX_7900_XTX, RX_7800_XT),
            otherLink.machine(),
            otherMode.machine(),
            fewerUnits)) {
      assertThat(slow(machine, teraflops(100), teraflops(50))).isEmpty();
    }
  }

  @Test
  void aSlowCopyWarnsOnlyWhereTheLinkIsKnown() {
    assertThat(slow(healthy(2, MI210), teraflops(100), SLOW_LINK)).containsExactly("warning 1");
    assertThat(slow(healthy(2, RX_7900_XTX), teraflops(100), SLOW_LINK)).containsExactly("note 1");
    assertThat(slow(Machine.with(2, MI210), teraflops(100), SLOW_LINK)).containsExactly("note 1");
  }

  @Test
  void aPartitionedCardIsNamedOnce() {
    var machine = Machine.with(4, MI300X);
    // The second and the fourth GPU become partitions of the cards before them.
    for (int card : new int[] {1, 3}) {
      machine.without(Machine.pci(card)).property(card, "location_id", ((card + 2) << 8) + 1);
    }
    assertThat(slow(machine, teraflops(100), teraflops(100), teraflops(50), teraflops(50)))
        .singleElement()
        .asString()
        .matches("warning 2\\D+3");
  }
}
