package rocvet.survey.health;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.CardState.HWMON;
import static rocvet.testing.CardState.healthy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import rocvet.fuzz.FuzzTarget;
import rocvet.survey.files.Gaps;
import rocvet.survey.system.HardwareReader;
import rocvet.testing.CardState;
import rocvet.testing.Machine;
import rocvet.testing.Slow;

/** One card's counters, links and sensors. The input holds their texts, with form feeds between. */
@Slow
class HealthFuzzTest extends FuzzTarget {
  private static final List<String> FILES =
      List.of(
          "ras/umc_err_count",
          "ras/gpu_vram_bad_pages",
          "aer_dev_fatal",
          "../../current_link_speed",
          "../../current_link_width",
          HWMON + "temp2_input",
          HWMON + "temp2_crit",
          "gpu_busy_percent",
          "gpu_metrics");

  private final Machine machine = healthy(1, MI300X);
  private final CardState card = CardState.of(machine, 0);

  @Override
  protected List<byte[]> seeds() {
    card.errors("umc", 2, 30).badPages("RPF").xgmiPorts(1, 1, 0, 1, 1, 1, 1, 2);
    var texts = FILES.stream().map(name -> latin(machine.files().at(card.path(name))));
    return List.of(texts.collect(Collectors.joining("\f")).getBytes(StandardCharsets.ISO_8859_1));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    var texts = new String(input, StandardCharsets.ISO_8859_1).split("\f", FILES.size());
    for (int i = 0; i < FILES.size(); i++) {
      var text = i < texts.length ? texts[i] : "";
      Files.writeString(
          machine.files().at(card.path(FILES.get(i))), text, StandardCharsets.ISO_8859_1);
    }
    var health =
        HealthReader.read(machine.host(), HardwareReader.read(machine.host(), new Gaps())).health();
    assertThat(health.cards().getFirst().unread())
        .noneMatch(unread -> unread.reason().startsWith("rocvet failed"));
    return health;
  }

  private static String latin(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
