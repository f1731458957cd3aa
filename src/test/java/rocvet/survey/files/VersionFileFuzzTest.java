package rocvet.survey.files;

import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.facts.Version;
import rocvet.fuzz.FuzzTarget;

class VersionFileFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return List.of(
        """
        from typing import Optional

        __version__ = '2.9.0.dev20250801+rocm6.4'
        debug = False
        cuda: Optional[str] = None
        hip: Optional[str] = "6.4.43482-0f2d60242"
        """
            .getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected Object parse(byte[] input) {
    var file = VersionFile.parse(new String(input, StandardCharsets.UTF_8));
    return List.of(
        file,
        file.version().map(Version::of).map(Version::series),
        file.get("hip").flatMap(Version::parse),
        file.get("cuda").flatMap(Version::parse));
  }
}
