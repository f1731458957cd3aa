package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshPathTest {
  @ParameterizedTest
  @CsvSource({
    "git@code.acme.io:zebra/quokka.git, git@host2.example:folder1/folder2",
    "git clone git@forge7:quokka.git failed, git clone git@host2.example:folder1 failed",
    "git@github.com:ROCm/aiter.git, git@github.com:ROCm/aiter.git",
    "pytorch@sha256:0a1b2c3d, pytorch@sha256:0a1b2c3d"
  })
  void aPrivateRepositoryLosesItsPath(String text, String shown) {
    var folders = new PathRedaction();
    folders.learn(text);
    assertThat(folders.hide(text)).isEqualTo(shown);
  }
}
