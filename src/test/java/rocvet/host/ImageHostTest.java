package rocvet.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import rocvet.host.process.CapturedProcess;
import rocvet.testing.Tree;

class ImageHostTest {
  private final Tree outside = Tree.temporary().write("/private/libx.so", "the host's");
  private final Tree inside = new Tree(outside.at("/image")).write("/usr/lib/libx.so", "own");
  private final Host image = ImageHost.of(Host.current(), inside.root(), List.of(), Map.of());

  private Path link(String path, Object target) throws IOException {
    Files.createSymbolicLink(inside.at(path), Path.of(target.toString()));
    return Path.of(path);
  }

  @Test
  void linksLeadWhereTheyDoInTheContainer() throws IOException {
    link("/lib", "usr/lib");
    var absolute = link("/usr/absolute", "/lib/libx.so");
    assertThat(image.text(absolute)).isEqualTo("own");
    assertThat(image.real(absolute)).isEqualTo(Path.of("/usr/lib/libx.so"));
    assertThat(image.linkTarget(absolute)).contains(Path.of("/lib/libx.so"));
    assertThat(image.text(link("/usr/above", "../../../../lib/libx.so"))).isEqualTo("own");
    assertThat(image.real(Path.of("/lib/.."))).isEqualTo(Path.of("/usr"));
    assertThat(image.exists(Path.of("/missing/../usr"))).isFalse();
  }

  @Test
  void noLinkReachesTheMachinesFiles() throws IOException {
    var secret = outside.at("/private/libx.so");
    for (var path :
        List.of(
            link("/usr/liba.so", secret),
            link("/usr/libb.so", "../../private/libx.so"),
            link("/usr/libc.so", "/proc/self/root" + secret),
            link("/usr/libd.so", "/proc/cpuinfo"),
            link("/usr/folder", secret.getParent()).resolve("libx.so"),
            Path.of("/../private/libx.so"))) {
      assertThat(image.isAbsent(path)).as("%s", path).isTrue();
      assertThat(image.value(path)).isEmpty();
      assertThatThrownBy(() -> image.open(path)).isInstanceOf(IOException.class);
    }
    assertThat(new LibraryWalk(image, Set.of(), 100).under(Path.of("/usr")))
        .containsExactly(Path.of("/usr/lib/libx.so"));
  }

  @Test
  void aLoopIsADanglingLink() throws IOException {
    var loop = link("/etc", "/etc");
    assertThat(image.isLink(loop)).isTrue();
    assertThat(image.exists(loop.resolve("passwd"))).isFalse();
  }

  @Test
  void nothingInItIsRun() throws IOException {
    Files.copy(Path.of("/bin/true"), inside.at("/true"));
    assertThatThrownBy(
            () -> CapturedProcess.run(image, Path.of("/true"), List.of(), Duration.ofSeconds(5)))
        .hasMessageContaining("nothing in an unpacked image is run");
  }
}
