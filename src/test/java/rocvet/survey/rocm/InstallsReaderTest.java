package rocvet.survey.rocm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Machine;

class InstallsReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /opt/rocm-6.0.2/.info/version                   | 6.0.2-115                                  | /opt/rocm-6.0.2 AMD_PACKAGES 6.0.2
          /opt/rocm/core-7.11/lib/libamdhip64.so.7        | x                                          | /opt/rocm/core-7.11 THEROCK_PACKAGES 7.11
          /apps/sdk/share/therock/dist_info.json          | {}                                         | /apps/sdk THEROCK_TARBALL null
          /usr/share/hip/version                          | HIP_VERSION_MAJOR=5;HIP_VERSION_MINOR=7    | /usr DISTRIBUTION 5.7
          /apps/sdk/conda-meta/rocr-runtime-6.3.3-h1.json | {}                                         | /apps/sdk CONDA 6.3.3
          /apps/spack/hip-6.1.2-abcdef/bin/hipcc          | x                                          | /apps/spack/hip-6.1.2-abcdef SPACK 6.1.2
          """)
  void eachLayoutIsFoundWithItsVersion(String file, String text, String expected) {
    var machine =
        Machine.with()
            .file(file, text.replace(';', '\n'))
            .env("PATH", "/apps/sdk/bin")
            .env("HIP_PATH", "/apps/spack/hip-6.1.2-abcdef");
    assertThat(found(machine)).containsExactly(expected);
  }

  @Test
  void aDistributionMayHaveTwoRuntimesInOneFolder() {
    var lib = "/usr/lib/x86_64-linux-gnu/";
    var machine = Machine.with().file(lib + "librocblas.so.4", "x");
    var releases = Map.of("6", "6.4", "7", "7.2");
    releases.forEach(
        (major, release) ->
            machine
                .file(lib + "libamdhip64.so." + release + ".1", "x")
                .files()
                .link(lib + "libamdhip64.so." + major, lib + "libamdhip64.so." + release + ".1"));
    releases.forEach(
        (major, release) ->
            assertThat(
                    InstallsReader.releaseOf(
                        machine.host(), Path.of(lib, "libamdhip64.so." + major)))
                .hasValueSatisfying(found -> assertThat(found.value()).hasToString(release)));
    assertThat(InstallsReader.releaseOf(machine.host(), Path.of(lib, "librocblas.so.4"))).isEmpty();
  }

  @Test
  void aLinkIsNotASecondInstall() {
    var machine =
        Machine.with()
            .file("/opt/rocm-6.2.0/.info/version", "6.2.0")
            .file("/opt/rocm-6.3.0/.info/version", "6.3.0")
            .file("/opt/rocm-6.3.0/bin/hipcc", "");
    machine
        .files()
        .link("/etc/alternatives/rocm", "/opt/rocm-6.3.0")
        .link("/opt/rocm", "/etc/alternatives/rocm")
        .link("/usr/bin/hipcc", "/opt/rocm/bin/hipcc");
    assertThat(found(machine))
        .containsExactlyInAnyOrder(
            "/opt/rocm-6.2.0 AMD_PACKAGES 6.2.0", "/opt/rocm-6.3.0 AMD_PACKAGES 6.3.0");
  }

  private static List<String> found(Machine machine) {
    return machine.check().facts().installs().stream()
        .map(
            install ->
                install.root()
                    + " "
                    + install.layout().name()
                    + " "
                    + install.release().orElse(null))
        .toList();
  }
}
