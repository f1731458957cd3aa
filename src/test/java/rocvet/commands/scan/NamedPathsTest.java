package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NamedPathsTest {
  private static final String CALL = "nvidia-smi\n";

  private final Checkout checkout = new Checkout();

  @Test
  void severalPathsAreNamedFromHereAndReadOnce() {
    List.of("a/x.sh", "a/deep/y.sh", "b/x.sh", "c/x.sh").forEach(name -> checkout.file(name, CALL));
    assertThat(checkout.places("b/x.sh", "a", "./a/deep", "/work/a/x.sh"))
        .containsExactly("a/deep/y.sh:1", "a/x.sh:1", "b/x.sh:1");
    assertThat(checkout.places("b/x.sh")).containsExactly("b/x.sh:1");
    assertThat(checkout.places("b")).containsExactly("x.sh:1");
  }

  @Test
  void aPartOfAProjectIsJudgedWithTheRest() {
    checkout
        .file("setup.py", "CUDAExtension('a', ['csrc/a.cu'])\n")
        .file("include/compat.h", "#define __nanosleep(n)\n")
        .file("csrc/a.cu", "__nanosleep(1);\n__trap();\n")
        .file("csrc/CMakeLists.txt", "enable_language(CUDA)\n")
        .file("other.cu", "__trap();\n")
        .file("broken.ipynb", "{");
    assertThat(checkout.places("csrc/a.cu", "csrc/CMakeLists.txt")).containsExactly("csrc/a.cu:2");
    assertThat(checkout.places("csrc")).containsExactly("a.cu:2");
    assertThat(checkout.places("--exclude", "include,other.cu")).containsExactly("csrc/a.cu:2");
    assertThat(checkout.scan("csrc/a.cu").out())
        .startsWith("Read 1 source file.\n")
        .doesNotContain("broken");
  }

  @Test
  void aFileOutsideAnyProjectHasTheFilesBesideIt() {
    checkout.tree.write("/loose/requirements.txt", "cupy-cuda12x\n");
    assertThat(checkout.places("/loose/requirements.txt")).containsExactly("requirements.txt:1");
    checkout.tree.write("/loose/requirements-rocm.txt", "torch\n");
    assertThat(checkout.places("/loose/requirements.txt")).isEmpty();
  }

  @Test
  void excludesAreWrittenAsInGitignoreOrAsAShellCompletesThem() {
    checkout.file("src/a.sh", CALL).file("src/vendor/deep/v.sh", CALL);
    for (var pattern :
        List.of(
            "vendor",
            "vendor/",
            "v.*",
            "**/deep",
            "src/vendor",
            "./src/vendor/",
            "/work/src/vendor")) {
      assertThat(checkout.places("--exclude", pattern)).as(pattern).containsExactly("src/a.sh:1");
      assertThat(checkout.places("--exclude", pattern, "src"))
          .as(pattern)
          .containsExactly("a.sh:1");
      assertThat(checkout.places("--exclude", pattern, "src/vendor/deep/v.sh"))
          .as(pattern)
          .isEmpty();
    }
    assertThat(checkout.places("--exclude", "*.sh", "--exclude", "!a.sh"))
        .containsExactly("src/a.sh:1");
    assertThat(checkout.places("--exclude", "work")).hasSize(2);
    assertThat(checkout.scan("--exclude", "").status()).isEqualTo(2);
  }
}
