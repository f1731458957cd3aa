package rocvet.facts;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;

class RequirementFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            "Torch[device-gfx90a, b] (>=2.1rc1,!=2.3.*,<1!3.post2.dev4)",
            "triton==3.8.0+rocm10 ; (os_name == 'posix' or 'x' not in extra) and"
                + " python_version<\"3.13\"",
            "ops @ https://example.org/ops.whl ; extra == 'a'")
        .map(line -> line.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) {
    return Requirement.parse(new String(input, StandardCharsets.UTF_8))
        .map(
            each ->
                each
                    + " "
                    + each.admits("2.7.1")
                    + each.applies(Version.of("3.12.1"), List.of("a")));
  }
}
