package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class DispatcherTest {
  private final Machine machine = Machine.with(Card.RX_7900_XTX).rocmTorch();

  @ParameterizedTest
  @CsvSource({
    "libs, a FILE is needed",
    "libs --json, a FILE is needed",
    "locate, a NAME is needed",
    "diff, a FILE is needed",
    "diff a b c, at most 2 FILE",
    "locate a b, at most 1 NAME"
  })
  void tooFewOrTooManyParametersAreRefused(String line, String complaint) {
    var words = line.split(" ");
    var result = machine.run(words);
    assertThat(result.err()).contains(complaint, "rocvet " + words[0] + " --help").hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void everyCommandSaysSomethingWhenItIsGivenNothing() {
    for (var command : Commands.ALL) {
      var result = machine.run(command.name());
      assertThat(result.out() + result.err())
          .as(command.name())
          .isNotBlank()
          .doesNotContain("internal error");
    }
  }
}
