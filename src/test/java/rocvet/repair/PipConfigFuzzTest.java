package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;
import rocvet.survey.python.PipConfig;

/** Whatever a pip.conf holds, lifting the guard gives it back byte for byte. */
class PipConfigFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            "; mine\r\n[global]\r\nindex-url = https://example.com/simple",
            "[install]\n  no-deps: true\n[global]\ntimeout=9\n",
            "[install]\nConstraint = /a.txt\n# and\n\t/b.txt\n\nuser = no",
            "[install]\nconstraint =\n")
        .map(Edit::bytes)
        .toList();
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    var text = new String(input, StandardCharsets.ISO_8859_1);
    var guarded = PipGuardEdits.with(PipConfig.parse(text), "file:///v/rocvet-constraints.txt");
    if (!text.isEmpty() && !text.contains("rocvet-constraints")) {
      assertThat(PipGuardEdits.without(guarded)).isEqualTo(text);
    }
    return guarded;
  }
}
