package rocvet.survey.python;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rocvet.fuzz.FuzzTarget;
import rocvet.host.Host;
import rocvet.testing.Environments;
import rocvet.testing.Machine;

class KernelSpecFuzzTest extends FuzzTarget {
  private final Host host = Machine.with().host();

  @Override
  protected List<byte[]> seeds() {
    var plain = Environments.kernelJson("/opt/venv", "\"PATH\": \"/opt/$$x:${PATH}:$NONE\"");
    return List.of(
        plain.getBytes(StandardCharsets.UTF_8),
        plain.getBytes(StandardCharsets.UTF_16),
        "{\"argv\": [\"/opt/conda/bin/conda\", \"run\", \"--name=ml\", \"python\"]}"
            .getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    var spec = KernelSpec.parse(Path.of("/kernels/lab/kernel.json"), input);
    return List.of(spec.variables(Map.of("PATH", "/bin")), JupyterKernels.interpreter(host, spec));
  }
}
