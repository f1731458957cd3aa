package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.read;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterruptedCompileTest {
  private static final String ENDED =
      "MIOpen Error: tmp_dir.cpp:9: Can't execute cd /tmp/miopen-a.cl-1; clang-ocl a.cl";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "epoch 1\n^C%s\nRuntimeError: miopenStatusUnknownError",
        "It is slow. After I hit Ctrl+C it says:\n```\n%s\n```",
        "If I interrupt it:\n%s",
        "%s\nTraceback (most recent call last):\nKeyboardInterrupt"
      })
  void isNoFailedCompile(String log) {
    assertThat(answer(read(log.formatted(ENDED)))).isEqualTo("none");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Press Ctrl+C to quit\n%s",
        "^C\nKeyboardInterrupt\n$ python a.py\n%s",
        "a.cl:3:1: error: expected ';'\n%s\nKeyboardInterrupt",
        "%s\nRuntimeError: miopenStatusUnknownError\nKeyboardInterrupt",
        "MIOpen Error: Code object build failed\nKeyboardInterrupt"
      })
  void aRealFailureBesideAnInterruptStaysOne(String log) {
    assertThat(answer(read(log.formatted(ENDED)))).isEqualTo("miopen-compile-failed");
  }
}
