package rocvet.commands.install;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.facts.Version;
import rocvet.fuzz.FuzzTarget;
import rocvet.text.BadInputException;

class RequirementsFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    files.write("/limits.txt", "torch<3\n-r r.txt\n").folder("/my code");
    var text =
        """
        -i https://example.com/simple --pre
        -f ./wheels
        -c limits.txt  # ours
        Torch[opt] == 2.7.1+cu126 ; python_version >= "3.9" \\
            --hash=sha256:ab
        a @ git+https://example.com/a.git@v1#subdirectory=b ; os_name == 'posix'
        -e "./my code[dev]"
        file:///b-1%2Bcu12-py3-none-any.whl
        c==1+pt27cu126
        """;
    return List.of(text.getBytes(StandardCharsets.UTF_8), text.getBytes(StandardCharsets.UTF_16));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    files.write("/r.txt", input);
    try {
      var request = new InstallRequest(List.of(), null, false, null, null, List.of("r.txt"), true);
      return Requirements.read(host, request, Version.of("3.12"));
    } catch (BadInputException e) {
      throw new IOException(e);
    }
  }
}
