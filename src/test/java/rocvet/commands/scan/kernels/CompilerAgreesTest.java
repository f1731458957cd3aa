package rocvet.commands.scan.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.commands.scan.Project;
import rocvet.commands.scan.rules.NvccOnlyFlag;
import rocvet.testing.Needs;
import rocvet.testing.Run;

/**
 * Holds scan's errors against torch's hipify and clang. HIP's headers are the system's, or those in
 * the folder that ROCVET_TEST_HIP_INCLUDE names. Debian 12's are too old for the lane masks.
 */
class CompilerAgreesTest {
  /** Importing torch itself would take seconds. */
  private static final String HIPIFY =
      """
      import glob, os, sys
      sys.path.append(glob.glob(sys.prefix + "/lib/*/site-packages/torch/utils")[0])
      from hipify.hipify_python import hipify
      here = os.getcwd()
      hipify(here, output_directory=here, includes=[], extra_files=glob.glob(here + "/*.cu"),
             is_pytorch_extension=True, hipify_extra_files_only=True, show_progress=False)
      for source in glob.glob("*.cu"):
          if not os.path.exists(source[:-2] + "hip"):
              os.link(source, source[:-2] + "hip")
      """;

  private static final String HEADERS =
      """
      #include <cuda_runtime.h>
      #if HIP_VERSION_MAJOR >= 6
      #include <cuda_fp16.h>
      #include <cuda_bf16.h>
      #endif
      #include <cooperative_groups.h>
      #include <algorithm>
      #include <iostream>
      """;

  private record Case(String title, String faulty, String mended) {}

  @TempDir Path folder;
  private Path hip;

  @BeforeEach
  void findHeaders() {
    Needs.program("clang-22");
    hip = Path.of(System.getenv().getOrDefault("ROCVET_TEST_HIP_INCLUDE", "/usr/include"));
    Needs.file(hip.resolve("hip/hip_runtime.h"));
  }

  @Test
  void whatGetsAnErrorFailsAndItsMendedTwinCompiles() throws IOException {
    var cases = cases();
    var sources = new Project(folder).file("headers.cu", HEADERS);
    var together = new StringBuilder();
    var mended = new StringBuilder();
    for (int i = 0; i < cases.size(); i++) {
      var one = cases.get(i);
      assertScanned(one, i);
      sources.file("faulty" + i + ".cu", one.faulty().replace("  <== error", ""));
      sources.file("mended" + i + ".cu", one.mended());
      mended.append("#include \"mended" + i + ".hip\"\n");
      if (!one.title().endsWith("alone")) {
        together.append("#include \"faulty" + i + ".hip\"\n");
      }
    }
    hipify();
    sources.file("faulty.hip", together.toString()).file("mended.hip", mended.toString());
    var twins = compile("mended.hip");
    assertThat(twins.status()).as(twins.err()).isZero();
    var errors = compile("faulty.hip").err();
    for (int i = 0; i < cases.size(); i++) {
      var title = cases.get(i).title();
      var said = title.endsWith("alone") ? compile("faulty" + i + ".hip").err() : errors;
      assertThat(said)
          .as(title)
          .containsPattern(
              "faulty" + i + "\\.hip:\\d+:\\d+: (?:(?:fatal )?error|note: in instantiation)");
    }
  }

  @Test
  void everyNameInTheTableIsUnknownAfterHipify() {
    var names =
        NvidiaOnlyName.ROWS.stream()
            .filter(row -> row.takesAnyArguments() && !row.severity().equals("WARNING"))
            .flatMap(row -> row.names().stream())
            .toList();
    // A using-declaration takes a function, a type or a constant, and costs no search for typos.
    var uses =
        names.stream()
            .map(name -> "using ::" + name.replace("cg::", "cooperative_groups::") + ";\n")
            .collect(Collectors.joining());
    new Project(folder)
        .file("headers.cu", HEADERS)
        .file("names.cu", "namespace n {\n#line 1\n" + uses + "}\n");
    hipify();
    var errors = compile("names.hip").err();
    assertThat(IntStream.range(0, names.size()))
        .filteredOn(i -> !errors.contains("names.hip:" + (i + 1) + ":"))
        .map(names::get)
        .isEmpty();
    assertThat(names).hasSizeGreaterThan(1000).doesNotHaveDuplicates();
  }

  @Test
  void clangRefusesEveryFlagInTheTable() {
    var flags =
        NvccOnlyFlag.ROWS.stream()
            .flatMap(row -> row.flags().stream())
            .filter(flag -> flag.startsWith("-") && !flag.startsWith("-l"))
            .map(flag -> flag.equals("-arch") ? flag + "=1" : flag)
            .filter(flag -> !flag.equals("-diag-suppress"))
            .toList();
    // clang ignores -diag-suppress, and takes the number after it for a file.
    var arguments =
        List.of("-x", "hip", "-fsyntax-only", "-ferror-limit=0", "-diag-suppress", "20012");
    var errors = Run.of("clang-22", arguments, flags, "/dev/null").finish().err();
    assertThat(errors).contains("no such file or directory: '20012'");
    assertThat(flags)
        .allSatisfy(flag -> assertThat(errors).containsPattern("error: .*'" + flag + "'"));
  }

  private List<Case> cases() throws IOException {
    boolean masks = Files.exists(hip.resolve("hip/amd_detail/amd_warp_sync_functions.h"));
    var cases = new ArrayList<Case>();
    var text = Files.readString(Path.of("src/test/resources/scan/compiled.txt"));
    for (var one : text.substring(4).split("(?m)^=== ", -1)) {
      var parts = one.split("\n", 2);
      var twins = parts[1].split("--- mended\n", -1);
      if (masks || !parts[0].contains("HIP 6.2")) {
        cases.add(new Case(parts[0], twins[0], twins[1]));
      }
    }
    return cases;
  }

  private void assertScanned(Case one, int number) {
    var lines = one.faulty().lines().toList();
    var marked =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith("<== error"))
            .mapToObj(i -> "faulty.cu:" + (i + 1) + " error")
            .toList();
    var hits =
        new Project(folder.resolve("scanned" + number))
            .file("faulty.cu", one.faulty().replace("  <== error", ""))
            .file("mended.cu", one.mended())
            .hits();
    assertThat(hits)
        .as(one.title())
        .map(hit -> hit.substring(0, hit.lastIndexOf(' ')))
        .isNotEmpty()
        .isEqualTo(marked);
  }

  private void hipify() {
    Run.of(Needs.environment("pip-cpu").resolve("bin/python"), "-c", HIPIFY).in(folder).output();
  }

  /** Assembles but does not link, with torch's flags and what HIP 5 expects of an older clang. */
  private Run.Result compile(String file) {
    var flags =
        "-x hip --offload-arch=gfx90a --cuda-device-only -S -Xclang -emit-obj -o out.o"
            + " -nogpulib -nogpuinc -w -ferror-limit=0 -fno-spell-checking -std=c++17"
            + " -D__HIP_PLATFORM_AMD__=1 -DUSE_ROCM=1 -DHIP_ENABLE_WARP_SYNC_BUILTINS=1"
            + " -D__AMDGCN_WAVEFRONT_SIZE=64"
            + " -include __clang_hip_runtime_wrapper.h -include headers.hip";
    var own = Run.of("clang-22", "-print-resource-dir").output().strip();
    var wrappers = List.of("-isystem", own + "/include/cuda_wrappers");
    return Run.of("clang-22", "-I" + hip, wrappers, List.of(flags.split(" ", -1)), file)
        .in(folder)
        .finish();
  }
}
