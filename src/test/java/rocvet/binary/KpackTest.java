package rocvet.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static rocvet.binary.Samples.HOST;
import static rocvet.binary.Samples.targets;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.host.Host;

class KpackTest {
  @TempDir Path folder;

  @Test
  void findsAnArchiveForEachInstalledTarget() throws IOException {
    var library = library("../.kpack/torch_@GFXARCH@.kpack");
    archive(".kpack/torch_gfx1151.kpack", "gfx1151");
    archive(".kpack/torch_gfx942:xnack+.kpack", "gfx942:xnack+");
    archive(".kpack/blas_lib_gfx1100.kpack", "gfx1100");

    assertThat(targets(HOST, library)).containsExactly("gfx942:xnack+", "gfx1151");
    assertThat(DeviceCodeReader.read(HOST, library).orElseThrow().packed()).isTrue();
  }

  @Test
  void hasNoTargetsWithoutItsDevicePackage() throws IOException {
    assertThat(targets(HOST, library("../.kpack/torch_@GFXARCH@.kpack", "gone.kpack"))).isEmpty();
  }

  @Test
  void followsPlainPathsAndPlaceholdersInFolders() throws IOException {
    var library = library("family.kpack", "../@GFXARCH@/code.kpack");
    archive("lib/family.kpack", "gfx1100", "gfx1101");
    archive("gfx90a/code.kpack", "gfx90a");

    assertThat(targets(HOST, library)).containsExactly("gfx90a", "gfx1100", "gfx1101");
  }

  @Test
  void searchesFromWhereTheLibraryReallyIs() throws IOException {
    var link = Files.createSymbolicLink(folder.resolve("link.so"), library("a.kpack"));
    archive("lib/a.kpack", "gfx1200");

    assertThat(targets(HOST, link)).containsExactly("gfx1200");
  }

  @Test
  void variablesReplaceOrExtendTheSearchAndAreTakenLiterally() throws IOException {
    var library = library("own.kpack");
    archive("lib/own.kpack", "gfx1151");
    var other = archive("other_gfx90a.kpack", "gfx90a").toString();
    var pattern = folder + "/other_@GFXARCH@.kpack";

    assertThat(targets(with("ROCM_KPACK_PATH", ":/gone:" + other), library))
        .containsExactly("gfx90a");
    assertThat(targets(with("ROCM_KPACK_PATH_PREFIX", other), library))
        .containsExactly("gfx90a", "gfx1151");
    assertThat(targets(with("ROCM_KPACK_PATH", pattern), library)).isEmpty();
    assertThat(targets(with("ROCM_KPACK_PATH_PREFIX", pattern), library))
        .containsExactly("gfx1151");
    assertThat(targets(with("ROCM_KPACK_PATH", ""), library)).containsExactly("gfx1151");
  }

  @Test
  void namesAnArchiveThatCannotBeRead() throws IOException {
    var library = library("a_@GFXARCH@.kpack");
    var archive = Files.createSymbolicLink(folder.resolve("lib/a_gfx90a.kpack"), Path.of("gone"));
    assertThatIOException()
        .isThrownBy(() -> targets(HOST, library))
        .withMessage("a_gfx90a.kpack: a broken link to gone");

    Files.delete(archive);
    Files.writeString(archive, "version https://git-lfs.github.com/spec/v1");
    assertThatIOException()
        .isThrownBy(() -> targets(HOST, library))
        .withMessage("a_gfx90a.kpack: not a kpack archive");
  }

  @Test
  void refusesEveryTruncation() throws IOException {
    var archive = archive("a.kpack", "gfx90a");
    var whole = Files.readAllBytes(archive);
    for (int size = 0; size < whole.length; size++) {
      Files.write(archive, Arrays.copyOf(whole, size));
      assertThatIOException()
          .isThrownBy(() -> Kpack.targets(HOST, archive))
          .withMessageMatching("a.kpack: (not a kpack archive|truncated.*)");
    }
  }

  @Test
  void survivesDamageToMarkerAndArchive() throws IOException {
    var library = library("a_@GFXARCH@.kpack");
    var marker = Samples.place(library, ".rocm_kpack_ref");
    var archive = archive("lib/a_gfx90a.kpack", "gfx90a");

    int start = (int) marker.offset();
    Damage.survives(library, start, start + (int) marker.size(), () -> targets(HOST, library));
    Damage.survives(archive, 0, (int) Files.size(archive), () -> targets(HOST, library));
  }

  private static Host with(String name, String value) {
    return HOST.as(Map.of(name, value), Path.of("/"));
  }

  private Path library(String... paths) throws IOException {
    var marker =
        "82" + text("kernel_name") + text("lib/liba.so") + text("kpack_search_paths") + list(paths);
    return Samples.withSection(folder.resolve("lib/liba.so"), ".rocm_kpack_ref", hex(marker));
  }

  /** The table holds a value of each family of MessagePack types before the wanted key. */
  private Path archive(String path, String... targets) throws IOException {
    var others =
        "dc000d 07 ff c0 c3 cd0100 cf0000000100000000 d2ffffffff cb3ff0000000000000 c4020102"
            + " d5010203 c70101ff d90161 de0001a16190";
    var table =
        hex(
            "83"
                + text("group_name")
                + text("torch")
                + text("toc")
                + others
                + text("gfx_arches")
                + list(targets));
    var bytes = Samples.buffer(64 + table.length).put(hex("4b50414b")).putInt(1).putLong(64);
    Files.createDirectories(folder.resolve(path).getParent());
    return Files.write(folder.resolve(path), bytes.put(64, table).array());
  }

  private static String list(String... items) {
    return "9" + items.length + Stream.of(items).map(KpackTest::text).collect(Collectors.joining());
  }

  private static String text(String text) {
    var head =
        (text.length() < 32
            ? "%02x".formatted(0xa0 + text.length())
            : "d9%02x".formatted(text.length()));
    return head + java.util.HexFormat.of().formatHex(text.getBytes(StandardCharsets.US_ASCII));
  }

  private static byte[] hex(String digits) {
    return java.util.HexFormat.of().parseHex(digits.replace(" ", ""));
  }
}
