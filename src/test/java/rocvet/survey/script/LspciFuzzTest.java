package rocvet.survey.script;

import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.fuzz.FuzzTarget;

class LspciFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    var card = "/sys/bus/pci/devices/0000:03:00.0/";
    files
        .write(card + "class", "0x030000")
        .write(card + "vendor", "0x1002")
        .write(card + "device", "0x73df");
    var names = "# list\n1002  AMD\n\t73df  Navi 22\n\t\t1 2  Card\nC 03  Display\n\t00  VGA\n";
    return List.of(names.getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected Object parse(byte[] input) {
    files.write("/usr/share/misc/pci.ids", input);
    return Lspci.output(host);
  }
}
