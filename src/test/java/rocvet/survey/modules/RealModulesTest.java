package rocvet.survey.modules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.causes.LoadFailure;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.NativePackage;
import rocvet.facts.TargetId;
import rocvet.findings.Finding;
import rocvet.host.Host;
import rocvet.survey.Survey;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** The native modules of real environments. */
class RealModulesTest {
  private static final String SITE = "lib/python3.11/site-packages";

  private final Path folder = Tree.temporary().root();

  @Test
  void healthyEnvironmentsHaveNoLoadingFault() {
    for (var name : List.of("pip-cpu", "conda-cpu")) {
      var code = check(name).facts().python().nativeCode();
      assertThat(code.packages()).allSatisfy(found -> assertThat(found.troubled()).isEmpty());
      assertThat(code.packages().stream().mapToInt(NativePackage::modules).sum()).isGreaterThan(20);
    }
  }

  @Test
  void theCudaTorchvisionBesideATorchWithoutCuda() throws IOException {
    offer("pip-cuda");
    assertThat(check("pip-cpu").findings())
        .extracting(Finding::id)
        .contains("cuda-only-extension")
        .doesNotContain("torch-companion-mismatch", "library-missing");
  }

  @Test
  void condasOlderTorchvisionGivesTheRealSymbol() throws IOException {
    offer("conda-old-vision");
    var python = Needs.environment("conda-cpu").resolve("bin/python");
    var real =
        Run.of(
                python,
                "-B",
                "-c",
                "import torch, ctypes, sys; ctypes.CDLL(sys.argv[1])",
                folder.resolve("torchvision/_C.so"))
            .finish();
    var symbol = real.err().strip().replaceAll("(?s).*undefined symbol: ", "");
    var diagnosis = check("conda-cpu");
    assertThat(diagnosis.findings()).extracting(Finding::id).contains("torch-companion-mismatch");
    var modules = LoadFailure.TORCH_COMPANION_MISMATCH.in(diagnosis.facts()).getFirst();
    assertThat(modules.undefined(_ -> true))
        .extracting(found -> found.symbol().symbol())
        .contains(symbol);
  }

  private void offer(String environment) throws IOException {
    var site = Needs.environment(environment).resolve(SITE);
    for (var entry : Host.current().children(site, name -> name.startsWith("torchvision"))) {
      Files.createSymbolicLink(folder.resolve(entry.getFileName()), entry);
    }
  }

  private Diagnosis check(String environment) {
    var host = Host.current().as(Map.of("PYTHONPATH", folder.toString()), folder);
    var request =
        new Survey.Request(
            Needs.environment(environment).toString(),
            null,
            List.of(new TargetId("gfx1100")),
            false);
    return Diagnosis.of(
        Survey.take(
            host,
            request,
            failure -> {
              throw new AssertionError(failure);
            }),
        IgnoredCauses.NOTHING);
  }
}
