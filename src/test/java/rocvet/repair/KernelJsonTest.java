package rocvet.repair;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.findings.Action;

/** In these files, ' stands for a quote and ~ for a line break. */
class KernelJsonTest {
  private static final Action.VariableChange SET = new Action.SetVariable("A", "1");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {~ 'n': 5~}                        | {~ 'n': 5,~ 'env': {'A': '1'}~}
          {'env': null}                      | {'env': {'A': '1'}}
          {'env': {~  'é学': 'b, '~ }}       | {'env': {~  'é学': 'b, ',~  'A': '1'~ }}
          {'env': {'A' :'0' , 'B': 'A'}}     | {'env': {'A' :'1' , 'B': 'A'}}
          {'m': {'env': {'A': '0'}},'env':{}} | {'m': {'env': {'A': '0'}},'env':{'A': '1'}}
          {'env': {'A': '0', '\\u0041': '0'}} | {'env': {'A': '0', '\\u0041': '1'}}
          """)
  void aSettingChangesNothingElse(String before, String after) throws IOException {
    assertThat(changed(before, SET)).isEqualTo(after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'env': {~  'A': '0',~  'B': '1'~ }}              | {'env': {~  'B': '1'~ }}
          {'env': {~  'B': '1',~  'A': '0'~ }}              | {'env': {~  'B': '1'~ }}
          {'env': {'A': '0', 'A': '1'}}                     | {'env': {}}
          {'env': {'A': '0', 'B': '1', 'A': '2', 'A': '3'}} | {'env': {'B': '1'}}
          """)
  void aRemovalTakesOneCommaAlong(String before, String after) throws IOException {
    assertThat(changed(before, new Action.UnsetVariable("A"))).isEqualTo(after);
  }

  @Test
  void aValueReachesTheKernelAsItIs() throws IOException {
    assertThat(changed("{}", new Action.SetVariable("A", "/$B\\\"")))
        .isEqualTo("{'env': {'A': '/$$B\\\\\\''}}");
  }

  @Test
  void aFileThatWouldLoseBytesIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> KernelJson.changed("{\"é\": 1}".getBytes(ISO_8859_1), List.of(SET)));
  }

  private static String changed(String file, Action.VariableChange change) throws IOException {
    var bytes = file.replace('\'', '"').replace("~", "\r\n").getBytes(UTF_8);
    return new String(KernelJson.changed(bytes, List.of(change)), UTF_8)
        .replace('"', '\'')
        .replace("\r\n", "~");
  }
}
