package rocvet.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class JsonReaderTest {
  @Test
  void followsKeysToAValueOfOneType() {
    var tree = JsonReader.FILES.read("{\"a\": {\"b\": 1, \"b\": \"x\\/y\"}, \"c\": null} more");
    assertThat(JsonReader.at(tree, String.class, "a", "b")).contains("x/y");
    assertThat(JsonReader.at(tree, Long.class, "a", "b")).isEmpty();
    assertThat(JsonReader.at(tree, String.class, "c", "b")).isEmpty();
  }

  @Test
  void aWholeNumberIsALongWhereThatIsExact() {
    assertThat(JsonReader.FILES.read("[[1], 4294967296, 2.0, 2.5, 1e17]"))
        .isEqualTo(List.of(List.of(1L), 1L << 32, 2L, 2.5, 1e17));
  }

  @Test
  void saysWhatIsWrong() {
    var reader = new JsonReader("it", 2, 100, 100);
    assertThat(reader.read("[[]]")).isEqualTo(List.of(List.of()));
    assertThatThrownBy(() -> reader.read("[[[]]]")).hasMessage("it is nested more than 2 deep");
    assertThatThrownBy(() -> reader.read("{\"a\": fals")).hasMessageContaining("cut short");
    assertThatThrownBy(() -> reader.read("{\"a\" 1}")).hasMessageEndingWith("its character 6");
    assertThat(reader.tryRead("")).isEmpty();
  }
}
