package rocvet.survey.python;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;

class StartupCodeFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return List.of(
        """
        # a comment
        ../src
        import site; site.addsitedir("/opt/venv/lib/python3.12/site-packages")
        import sys; sys.path.insert(0, '/src/pytorch'); sys.path.append(other)
        """
            .getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected Object parse(byte[] input) {
    var text = new String(input, StandardCharsets.UTF_8);
    return Stream.of(StartupCode.ofPth(text), StartupCode.ofModule(text))
        .flatMap(code -> code.additions().stream())
        .map(addition -> Path.of(addition.folder()))
        .toList();
  }
}
