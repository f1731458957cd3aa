package rocvet.survey.system;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;
import rocvet.survey.files.Gaps;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Slow;

/** The files of a machine with two GPUs. The input holds their texts, with form feeds between. */
@Slow
class KfdFuzzTest extends FuzzTarget {
  private static final List<String> FILES =
      List.of(
          Machine.NODES + "1/properties",
          Machine.NODES + "1/gpu_id",
          Machine.NODES + "1/mem_banks/0/properties",
          Machine.NODES + "1/io_links/0/properties",
          Machine.NODES + "0/properties",
          Machine.NODES + "2/properties",
          Machine.pci(0) + "/vendor",
          Machine.pci(0) + "/class",
          Machine.pci(0) + "/device",
          Machine.pci(0) + "/mem_info_vram_total",
          Machine.pci(0) + "/mem_info_vram_used");

  private final Machine machine = Machine.with(2, Card.values()[0]);

  @Override
  protected List<byte[]> seeds() {
    return Stream.of(Card.values())
        .map(card -> Machine.with(2, card).files())
        .map(tree -> FILES.stream().map(tree::read).collect(Collectors.joining("\f")))
        .map(text -> text.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) {
    var texts = new String(input, StandardCharsets.ISO_8859_1).split("\f", FILES.size());
    for (int i = 0; i < FILES.size(); i++) {
      var text = i < texts.length ? texts[i] : "";
      machine.files().write(FILES.get(i), text.getBytes(StandardCharsets.ISO_8859_1));
    }
    var gaps = new Gaps();
    return List.of(HardwareReader.read(machine.host(), gaps), gaps.all());
  }
}
