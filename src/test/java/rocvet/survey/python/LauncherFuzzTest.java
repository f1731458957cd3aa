package rocvet.survey.python;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;

class LauncherFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            "#!/srv/env/bin/python3.12\nimport sys\n",
            "#!/bin/sh\n'''exec' \"/srv/my env/bin/python\" \"$0\" \"$@\"\n' '''\n")
        .map(text -> text.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) {
    return Launchers.prefixOf(new String(input, StandardCharsets.UTF_8));
  }
}
