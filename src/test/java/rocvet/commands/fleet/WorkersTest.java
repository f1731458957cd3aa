package rocvet.commands.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.text.BadInputException;

class WorkersTest {
  @ParameterizedTest
  @ValueSource(ints = {1, Workers.FEWEST_ITEMS, 1000})
  void resultsComeInOrderAndFewAreHeld(int count) {
    var caller = Thread.currentThread();
    var taken = new ArrayList<Integer>();
    Workers.forEach(
        numbers(count),
        number -> {
          assertThat(Thread.currentThread()).isSameAs(caller);
          assertThat(number - taken.size()).isLessThan(16);
          return () -> -number;
        },
        (number, result) -> {
          assertThat(result).isEqualTo(-number);
          taken.add(number);
        });
    assertThat(taken).isEqualTo(numbers(count));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void theFirstFailureIsThrownAsItIs(int count) {
    assertThatThrownBy(
            () ->
                Workers.forEach(
                    numbers(count),
                    number ->
                        () -> {
                          throw new BadInputException("node " + number);
                        },
                    (_, _) -> {}))
        .isInstanceOf(BadInputException.class)
        .hasMessage("node 0");
  }

  private static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
