package rocvet.pastes;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.pastes.Pastes.check;
import static rocvet.pastes.Pastes.explain;
import static rocvet.pastes.Pastes.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Severity;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Slow;

/** Real pastes, and what happens to them on the way to rocvet. */
@Slow
class PasteDistortionTest {
  private static final List<UnaryOperator<String>> DISGUISES =
      List.of(
          text -> text,
          text -> "Hi!\n<details><summary>env</summary>\n\n```text\n" + text + "\n```\n</details>",
          text -> text.replace("\n", "\r\n"),
          text -> text.replaceAll("(?m)^", "> "),
          text -> text.replace(' ', '\u00a0'),
          text -> "{\"body\": \"" + text.replace("\n", "\\r\\n") + "\"}");

  @Test
  void reportedPastesGetTheirDiagnosisInAnyDisguise() throws IOException {
    var rows = Files.readAllLines(Needs.shared("failures/open/pastes.tsv"));
    assertThat(rows).hasSizeGreaterThan(1);
    for (var row : rows.subList(1, rows.size())) {
      var cells = row.split("\t", -1);
      var text = Files.readString(Needs.shared("failures/open/pastes/" + cells[0]));
      List<Object> expected = cells[2].equals("none") ? List.of() : List.of(cells[2]);
      assertThat(Pastes.read(text)).first().asString().contains("(gfx");
      for (var disguise : DISGUISES) {
        var given = disguise.apply(text);
        assertThat(Pastes.read(given)).as(given).isEqualTo(Pastes.read(text));
        assertThat(faults(check(given))).as(given).isEqualTo(expected);
        assertThat(faults(explain(given))).as(given).isEqualTo(expected);
      }
    }
  }

  @Test
  void aSoundPasteThatIsCutAnywhereShowsNoFault() {
    var whole =
        "export HSA_OVERRIDE_GFX_VERSION=10.3.0\n"
            + Pastes.collectEnv("2.8.0+rocm6.4", "6.4.1", "AMD Radeon RX 6700 XT (gfx1030)")
            + "[pip3] torchvision==0.23.0+rocm6.4\n";
    for (int end = 0; end <= whole.length(); end++) {
      var text = whole.substring(0, end);
      assertThat(Paste.read(text, List.of()).diagnose(IgnoredCauses.NOTHING).findings())
          .as(text)
          .allMatch(finding -> finding.severity() == Severity.NOTE);
    }
  }

  @Test
  void aCutPasteKeepsItsFaultOrSaysWhatIsMissing() {
    var whole = Pastes.collectEnv("2.8.0+rocm6.4", "6.4.1", "AMD Radeon RX 5700 XT (gfx1010)");
    assertThat(faults(check(whole.substring(0, whole.indexOf("Nvidia")))))
        .containsExactly("torch-kernels-missing");
    assertThat(check(whole.substring(0, whole.indexOf("GPU models"))).get("unknown.0.what"))
        .isEqualTo("which GPU it is");
  }

  @Test
  void theRealWheelsCollectEnvIsAFaultOnlyBesideARadeon() {
    // The CUDA wheel is installed without NVIDIA's 3 GB of libraries, so it cannot be imported. Its
    // own collect_env.py and version.py run on the CPU wheel's binaries, which find no GPU either.
    var script =
        """
        import glob, runpy, sys, torch
        for environment in sys.argv[1:]:
            [folder] = glob.glob(environment + "/lib/*/site-packages/torch")
            with open(folder + "/version.py") as file:
                exec(file.read(), vars(torch.version))
            torch.__version__ = torch.version.__version__
            runpy.run_path(folder + "/utils/collect_env.py")["main"]()
        """;
    var cpu = Needs.environment("pip-cpu");
    var both =
        Run.of(cpu.resolve("bin/python"), "-c", script, cpu, Needs.environment("pip-cuda"))
            .output();
    int second = both.lastIndexOf("Collecting environment");
    for (var build : List.of("cpu", "cuda")) {
      var real = build.equals("cpu") ? both.substring(0, second) : both.substring(second);
      var radeon = "My card is a Radeon RX 7800 XT.\n" + real;
      assertThat(faults(check(radeon))).containsExactly(build + "-wheel");
      assertThat(faults(explain(radeon))).startsWith(build + "-wheel");
      var geforce = "My card is a GeForce RTX 4070.\n" + real;
      assertThat(check(geforce).list("findings")).isEmpty();
      assertThat(explain(geforce).list("findings")).isEmpty();
      assertThat(faults(explain(real))).isEmpty();
    }
  }
}
