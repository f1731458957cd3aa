package rocvet.snapshot;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import rocvet.facts.Secrets;
import rocvet.fuzz.FuzzTarget;

/** Any text, searched for credentials, URLs and private folders. */
class PrivateTextFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            "/mnt/c/Users/A B C/OneDrive - D/bin:/scratch/e/lib/x.so:~f/bin:C:\\Users\\G",
            "no https://me:pw@dl.example:80/Zx81Kq0PmT4v/a.whl?sig=1 for HF_TOKEN='b' of c@d.org")
        .map(text -> text.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) {
    var text = new String(input, StandardCharsets.UTF_8);
    var secrets = new Secrets();
    secrets.learn(text);
    var folders = new PathRedaction();
    folders.learn(text);
    return folders.hide(secrets.hide(text));
  }
}
