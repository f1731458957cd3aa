package rocvet.survey.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;

class LspciTest {
  @Test
  void printsWhatRealLspciDoes() throws IOException {
    var lspci = Needs.program("lspci");
    var names = Needs.file(Path.of("/usr/share/misc/pci.ids"));
    var machine = Machine.with(Card.RX_6700_XT, Card.RENOIR_IGPU, Card.RX_5700_XT, Card.RX_580);
    machine.files().write(names.toString(), Files.readAllBytes(names));
    machine
        .file(Machine.pci(3) + "/class", "0x040300\n")
        .file(Machine.pci(3) + "/device", "0xfffe\n");
    for (int card = 0; card < 4; card++) {
      machine.file(Machine.pci(card) + "/revision", "0x0" + card + "\n");
      machine.files().write(Machine.pci(card) + "/config", new byte[64]);
    }

    var real =
        Run.of(lspci, "-A", "linux-sysfs", "-O", "sysfs.path=" + machine.files().at("/sys/bus/pci"))
            .output();

    assertThat(Lspci.output(machine.host()).orElseThrow().strip())
        .isEqualTo(real.strip())
        .contains("Navi 22");
  }
}
