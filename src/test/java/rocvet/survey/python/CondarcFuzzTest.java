package rocvet.survey.python;

import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.fuzz.FuzzTarget;

class CondarcFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return List.of(
        "envs_dirs:\n  - '/scratch/$USER' # big\nenvs_path: [~/a, \"/b\"]\n"
            .getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected Object parse(byte[] input) {
    return CondaEnvironments.envsDirs(new String(input, StandardCharsets.UTF_8));
  }
}
