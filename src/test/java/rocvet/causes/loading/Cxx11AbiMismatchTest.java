package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.CXX11_ABI_MISMATCH;
import static rocvet.diagnosis.Catalog.EXTENSION_TORCH_MISMATCH;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Compiled;

class Cxx11AbiMismatchTest {
  private static final String STRING = "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";

  private final Compiled rocm = Compiled.withRocmTorch();

  @Test
  void theNewStringBesideATorchWithTheOld() {
    rocm.addOn("ops", Compiled.calling("_ZN3c105namedE" + STRING), rocm.c10());
    assertThatCheck(rocm.machine()).hasOnlyError(CXX11_ABI_MISMATCH).suggests("CXX11_ABI=0");
  }

  @Test
  void aFunctionThatOnlyNowTakesAStringIsOfAnotherTorch() {
    rocm.addOn("ops", Compiled.calling("_ZN3c107presentE" + STRING), rocm.c10());
    assertThatCheck(rocm.machine()).hasOnlyError(EXTENSION_TORCH_MISMATCH);
  }

  @Test
  void theSameAbiIsQuiet() {
    rocm.addOn("ops", Compiled.calling("_ZN3c105namedERKSs"), rocm.c10());
    assertThatCheck(rocm.machine()).isHealthy();
  }
}
