package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.EXTENSION_TORCH_MISMATCH;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;

class ExtensionTorchMismatchTest {
  private final Compiled rocm = Compiled.withRocmTorch();

  @Test
  void aFunctionWhoseParametersChanged() {
    rocm.addOn("ops", Compiled.calling("_ZN3c107presentEl"), rocm.c10());
    assertThatCheck(rocm.machine())
        .hasOnlyError(EXTENSION_TORCH_MISMATCH)
        .shows("c10::present(long)", "c10::present(int)")
        .suggests("--no-binary ops ops==1.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"dir_info": {}, "url": "file:///src/my%20ops"} | 'ops @ file:///src/my%20ops'
          {"url":"https://a.example/ops","vcs_info":{"vcs":"git","commit_id":"ab12"}} | 'ops @ git+https://a.example/ops@ab12'
          {"archive_info": {}, "url": "https://a.example/ops-1.0-cp312.whl"} | look there for another
          """)
  void aPackageThatNoIndexGaveIsRebuiltFromWhereItCame(String record, String advice) {
    var own = Compiled.withRocmTorch();
    own.addOn("ops", Compiled.calling("_ZN3c104goneEv"), own.c10());
    own.machine().file(Machine.SITE + "/ops-1.0.dist-info/direct_url.json", record);
    assertThatCheck(own.machine())
        .hasOnlyError(EXTENSION_TORCH_MISMATCH)
        .suggests(advice)
        .neverSuggests("--no-binary");
  }

  @Test
  void oneThatTorchHasIsQuiet() {
    rocm.addOn("ops", Compiled.calling("_ZN3c107presentEi"), rocm.c10());
    assertThatCheck(rocm.machine()).isHealthy();
  }

  @Test
  void theFolderThatCondaBuiltAPackageInIsNoOrigin() {
    rocm.addOn("ops", Compiled.calling("_ZN3c104goneEv"), rocm.c10());
    rocm.machine()
        .file(Machine.SITE + "/ops-1.0.dist-info/INSTALLER", "conda\n")
        .file(
            Machine.SITE + "/ops-1.0.dist-info/direct_url.json",
            "{\"url\": \"file:///home/conda/work\"}");
    assertThatCheck(rocm.machine())
        .hasOnlyError(EXTENSION_TORCH_MISMATCH)
        .neverSuggests("/home/conda");
  }
}
