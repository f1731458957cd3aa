package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.read;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class QuotedTextTest {
  private static final String ERROR = "RuntimeError: HIP out of memory.";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,3 @@\n x = 1\n\n-old = '%s'\n+new = 2",
        "> @@ -1 +1,2 @@\n>  x = 1\n> +    '%s',",
        "+    raise RuntimeError('%s')",
        "# This avoids %s\nx = 1",
        "```python\n# %s\nx = 1\n```",
        "    // %s",
        "export A=1  # or else %s",
        "<!-- for example %s -->",
        "also possible: it stops with\n  %s [out-of-memory]",
        "ruled out, because nothing says %s [out-of-memory]",
        "If you see `%s`, lower the batch size.",
        "error[out-of-memory]: too little memory\n  It will fail with \"%s\"\n  Fix: ask for less",
        "error[out-of-memory]: too little memory\nIt will fail with \"%s\"\n"
      })
  void isNoEventAndHidesNoneAfterIt(String form) {
    var quoted = form.formatted(ERROR);
    assertThat(read(quoted).all()).isEmpty();
    assertThat(read(quoted).lastError()).isEmpty();
    assertThat(answer(read(quoted, ERROR))).isEqualTo("out-of-memory");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.py:9: UserWarning: TF32 is off.\n  warnings.warn(",
        "a.py:9: UserWarning: TF32 is off.\nwarnings.warn(",
        "  File \"a.py\", line 3, in run\n    y = model(",
        "[INFO] Syncing the tracked packages from the file requirements.txt...",
        "NCCL INFO AllReduce: opCount 0 sendbuff 0x7cb27a400000 recvbuff 0x7cb23a200000 count 2"
            + " datatype 7 op 0 root 0 comm 0x5a3ea68dbe40 [nranks=2] stream 0x5a3ea68d0000"
      })
  void theLineBeforeAFailureDoesNotSwallowIt(String before) {
    var gpu = "GPU: RX 7900 XTX";
    assertThat(answer(read(gpu, before, "Windows fatal exception: access violation")))
        .isEqualTo("windows-hip-crash");
    assertThat(answer(read(gpu, before, "error: couldn't allocate input reg for constraint 'l'")))
        .isEqualTo("triton-kernel-failed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# %s\n\nIt fails at once.",
        "### %s",
        "- %s",
        "```diff\n- %s\n```",
        "@@ -1 +1 @@\n-a\n+b\n- %s",
        "error[E0308]: mismatched types\n  %s",
        "Line 3: %s"
      })
  void aLookAlikeDidHappen(String form) {
    assertThat(answer(read(form.formatted(ERROR)))).isEqualTo("out-of-memory");
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "check -v", "check --json", "report", "report --json"})
  void rocvetsOwnOutputPredictsErrorsAndHasNone(String command) {
    var out = Machine.with(Card.RX_6700_XT).rocmTorch().run(command.split(" ", -1)).out();
    assertThat(out).contains("gfx1031");
    assertThat(read(out).onAmd()).isEmpty();
    assertThat(read(out).lastError()).isEmpty();
    assertThat(read(out).facts().variables()).doesNotContainKey("HSA_OVERRIDE_GFX_VERSION");
  }
}
