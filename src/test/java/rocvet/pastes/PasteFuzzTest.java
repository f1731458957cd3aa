package rocvet.pastes;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.fuzz.FuzzTarget;
import rocvet.host.TextInput;

class PasteFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            Pastes.ROCMINFO + Pastes.PIP_LIST,
            Pastes.collectEnv("2.8.0+rocm6.4", "6.4.1", "AMD Radeon RX 5700 XT (gfx1010)"),
            Pastes.comfy("2.8.0+cu128", "gfx1031", "AMD Radeon RX 6700 XT"),
            """
            0 1 0x7480 3799 gfx11002 N/A
            GPU[1] : Card Model: 0x164e
            I have an MI250X and torch 2.4.0+rocm6.0, with HSA_OVERRIDE_GFX_VERSION=11.0.0
            arch list: ['gfx90a', 'gfx1100']
            """)
        .map(text -> text.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) {
    var paste = Paste.read(TextInput.decode(input), List.of());
    return List.of(paste.summary(), paste.diagnose(IgnoredCauses.NOTHING).findings());
  }
}
