package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import rocvet.fuzz.FuzzTarget;

/** What an install reads: its manifest if the input begins with a brace, and else a RECORD. */
class ManifestFuzzTest extends FuzzTarget {
  private static final String MANIFEST_1 =
      """
      {"version":1,"time":"2026-01-02T03:04:05Z","summary":"a sample","site":"lib/python3.12/site-packages","bytes":3,
       "added":[{"name":"torch","version":"2","info":"lib/t-2.dist-info","files":[["bin/torchrun",3,1700000000000,"sha256=x"]]}],
       "removed":[{"name":"torch","version":"1","info":"lib/t-1.dist-info","files":[]}],
       "moved":["bin/torchrun"],"folders":["share"],"others":["pip"]}
      """;

  @Override
  protected List<byte[]> seeds() {
    return List.of(
        Edit.bytes(MANIFEST_1),
        Edit.bytes("torch/a.py,sha256=x,3\r\n\"a,\"\"b\",,\n../../../bin/t,,\n"));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    var text = new String(input, StandardCharsets.UTF_8);
    if (!text.startsWith("{")) {
      files.write("/site/t-1.dist-info/RECORD", input);
      return Distribution.in(host, Path.of("/site")).getFirst().files(host);
    }
    var manifest = Manifest.parse(text);
    assertThat(Manifest.parse(new String(manifest.format(), StandardCharsets.UTF_8)))
        .isEqualTo(manifest);
    assertThat(manifest.moved()).noneMatch(path -> path.isAbsolute() || path.startsWith(".."));
    return manifest;
  }
}
