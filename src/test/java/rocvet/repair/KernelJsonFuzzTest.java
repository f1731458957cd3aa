package rocvet.repair;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.findings.Action;
import rocvet.fuzz.FuzzTarget;
import rocvet.testing.Environments;

class KernelJsonFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    var plain = Environments.kernelJson("/opt/venv", "\"A\": \"0\", \"B\": \"1\"");
    return List.of(plain.getBytes(StandardCharsets.UTF_8), plain.getBytes(StandardCharsets.UTF_16));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    return KernelJson.changed(
        input, List.of(new Action.UnsetVariable("A"), new Action.SetVariable("C", "2")));
  }
}
