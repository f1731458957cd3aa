package rocvet.commands.scan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import rocvet.commands.scan.rules.Hit;
import rocvet.fuzz.FuzzTarget;
import rocvet.host.TextInput;

class BaselineFuzzTest extends FuzzTarget {
  private List<Hit> hits = List.of();

  @Override
  protected List<byte[]> seeds() throws IOException {
    files.write("/project/src/train.py", BaselineTest.TRAIN);
    hits = Project.scan(host, Path.of("/project")).places();
    return List.of(Files.readAllBytes(BaselineTest.RELEASED));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    return Baseline.parse(TextInput.decode(input)).fresh(host, hits);
  }
}
