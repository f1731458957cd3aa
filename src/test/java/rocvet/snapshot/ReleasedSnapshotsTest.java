package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Finding;
import rocvet.testing.Needs;
import rocvet.testing.Run;

/**
 * What users of a released version may still send. These files are never edited: if a test here
 * fails, mend the reader, as by declaring a new key with {@link RecordFields#added}.
 */
class ReleasedSnapshotsTest {
  private static final Path FOLDER = Path.of("src/test/resources/rocvet/snapshot");
  private static final String PLAIN = "first-release-plain.json";
  private static final String REDACTED = "first-release-redacted.md";
  private static final Map<String, String> SHA_256 =
      Map.of(
          "format-1.json",
          "d20685e2508c0d9a6264e0f1f8f755eaa795b8d8b2c7521234cb63cf970cb9e1",
          PLAIN,
          "632c943e5bdabe7d26ac09f423b4715505a3ebdb87512f787c585ed93a7a7360",
          REDACTED,
          "325666d51f5ff5964f39da2c9091a20dba7f8c8afde71a4683578cab98f8d91b",
          "first-release-redacted.html",
          "319ecbf9b8e8c471ca651751705076fc454702f7dad70174f17ab14ddc200aab");

  static String read(String name) throws IOException {
    return Files.readString(FOLDER.resolve(name));
  }

  @Test
  void everyFileIsPinned() throws Exception {
    assertThat(FOLDER.toFile().list()).containsExactlyInAnyOrderElementsOf(SHA_256.keySet());
    for (var name : SHA_256.keySet()) {
      var digest =
          MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(FOLDER.resolve(name)));
      assertThat(HexFormat.of().formatHex(digest)).as(name).isEqualTo(SHA_256.get(name));
    }
  }

  /** A checksum can be changed along with its file, and the history cannot. */
  @Test
  void noCommitSinceTheFirstReleaseChangesOne() {
    var git = Needs.program("git");
    assumeTrue(Run.of(git, "cat-file", "-e", "6e1d66a").finish().status() == 0, "no history here");
    assertThat(
            Run.of(git, "log", "--oneline", "--diff-filter=MD", "6e1d66a..", "--", FOLDER).output())
        .isEmpty();
  }

  @Test
  void eachOpensWhole() throws IOException {
    for (var name : SHA_256.keySet()) {
      var snapshot = Fixtures.parse(read(name));
      var written = JsonTree.parse(SnapshotFinder.open(Files.readAllBytes(FOLDER.resolve(name))));
      assertKept(name, written, JsonTree.parse(Snapshots.line(snapshot)));
      assertThat(snapshot.diagnose(IgnoredCauses.NOTHING).findings())
          .as(name)
          .extracting(Finding::id)
          .contains("hardcoded-rocm-path", "library-missing", "torch-kernels-missing");
    }
  }

  @Test
  void oneThatLacksItsMachinesNamesIsNeverCalledRedacted() throws IOException {
    var result = Fixtures.elsewhere(read(PLAIN), "", "report", "--from", "given");
    assertThat(result.err()).contains("only partly redacted");
    assertThat(result.out())
        .contains("Not fully redacted", "\"redacted\":false")
        .doesNotContain("/ada", "node7", "a1234", "Zx81Kq0PmT4v", "Hopper");
    assertThat(Fixtures.elsewhere(result.out(), "", "report", "--json", "--from", "given").out())
        .contains("\"redacted\": false");
  }

  @Test
  void whatAnEarlierRedactionLeftIsTakenOut() throws IOException {
    var left = List.of("Zx81Kq0PmT4v", "wheels.corp", "Brewster", "alan", "launch-thesis");
    assertThat(read(REDACTED)).contains(left);
    var result = Fixtures.elsewhere(read(REDACTED), "", "report", "--from", "given");
    assertThat(result.out()).contains("\"redacted\":true").doesNotContain(left);
    assertThat(result.err()).isEmpty();
    assertThat(Differences.between(Fixtures.parse(read(REDACTED)), Fixtures.parse(result.out())))
        .isEmpty();
  }

  /** Later versions may write more keys, but no other value, and no more gaps. */
  private static void assertKept(String place, Object old, Object now) {
    if (old instanceof Map<?, ?> object && now instanceof Map<?, ?> other) {
      object.forEach(
          (key, value) -> {
            assertThat(other.containsKey(key)).as("%s has %s", place, key).isTrue();
            assertKept(place + "." + key, value, other.get(key));
          });
    } else if (old instanceof List<?> items && now instanceof List<?> others) {
      assertThat(others).as(place).hasSameSizeAs(items);
      for (int i = 0; i < items.size(); i++) {
        assertKept(place + "." + i, items.get(i), others.get(i));
      }
    } else {
      assertThat(now).as(place).isEqualTo(old);
    }
  }
}
