package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.ids;
import static rocvet.logs.Logs.read;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rocvet.logs.LogReading.Harmless;
import rocvet.logs.Signature.Kind;

class SignaturesTest {
  private static final List<Signature> TABLE = SignatureTable.shipped().signatures();
  private static final List<String> FROM_FACTS =
      List.of(
          "rocm-torch cuda-torch cpu-torch override bad-override stacked-masks igpu igpu-and-card rocm-older-than-gpu target-left-out compile-interrupted windows"
              .split(" ", -1));

  private record Example(String name, String cause, String fires, String quiet) {
    Signature signature() {
      return TABLE.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    }
  }

  @Test
  void everySignatureHasAnExample() throws IOException {
    assertThat(examples().stream().map(Example::name).distinct())
        .containsExactlyInAnyOrderElementsOf(messages().stream().map(Signature::name).toList());
  }

  @Test
  void eachFiresOnItsMessage() throws IOException {
    assertThat(examples().stream().filter(example -> !fires(example, read(example.fires()))))
        .isEmpty();
  }

  @Test
  void noneFiresOnItsLookAlike() throws IOException {
    assertThat(examples().stream().filter(example -> !answer(read(example.quiet())).equals("none")))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"COLOUR", "STACKED", "WRAPPED_60", "WRAPPED_80", "WRAPPED_AT_WORDS"})
  void aDisguiseNeitherHidesNorRaisesAnAlarm(LogDistortion rule) throws IOException {
    var changed = new ArrayList<String>();
    for (var example : examples()) {
      for (var log : List.of(example.fires(), example.quiet())) {
        if (!answer(read(rule.on(log))).equals(answer(read(log)))) {
          changed.add(log);
        }
      }
    }
    assertThat(changed).isEmpty();
  }

  @Test
  void everyFaultCanBeFoundInTheMiddleOfALongLog() {
    assertThat(
            messages().stream()
                .filter(signature -> signature.kind() != Kind.SUBJECT)
                .flatMap(signature -> signature.patterns().stream())
                .filter(message -> message.literal().length() < LiteralPrefilter.SHORTEST))
        .isEmpty();
  }

  @Test
  void everyPatternCompilesAndNeedsSomeText() {
    assertThat(TABLE)
        .flatExtracting(Signature::patterns)
        .allSatisfy(message -> assertThat(message.matcher("").find()).isFalse());
  }

  @Test
  void everyMessageHasOneSentenceAndASource() {
    assertThat(messages())
        .allSatisfy(
            signature -> {
              assertThat(signature.meaning()).endsWith(".").doesNotContain(". ");
              boolean subject = signature.kind() == Kind.SUBJECT;
              assertThat(signature.source().isBlank()).isEqualTo(subject);
              assertThat(signature.predicate().isPresent()).isEqualTo(subject);
              assertThat(signature.causes().isEmpty()).isEqualTo(signature.kind() == Kind.HARMLESS);
            });
  }

  @Test
  void conditionsNameWhatExists() {
    var known = new ArrayList<>(FROM_FACTS);
    TABLE.forEach(signature -> known.add(signature.name()));
    var terms = new ArrayList<String>();
    for (var signature : TABLE) {
      terms.addAll(signature.needs().terms());
      signature.causes().forEach(lead -> terms.addAll(lead.when().terms()));
    }
    assertThat(known).doesNotHaveDuplicates();
    assertThat(terms.stream().flatMap(term -> Stream.of(term.replace("!", "").split("\\|", -1))))
        .isSubsetOf(known);
  }

  private static boolean fires(Example example, LogReading reading) {
    var meaning = example.signature().meaning();
    if (example.cause().isEmpty()) {
      return reading.candidates().isEmpty()
          && reading.harmless().stream().map(Harmless::reason).anyMatch(meaning::equals);
    }
    return ids(reading).indexOf(example.cause()) == 0
        && reading.candidates().getFirst().meaning().equals(meaning);
  }

  private static List<Signature> messages() {
    return TABLE.stream().filter(signature -> signature.kind() != Kind.SIGN).toList();
  }

  private static List<Example> examples() throws IOException {
    var text = Files.readString(Path.of("src/test/resources/rocvet/logs/examples.txt"));
    var examples = new ArrayList<Example>();
    for (var block : text.substring(text.indexOf("\n\n") + 2).split("\n\n", -1)) {
      var lines = block.lines().map(line -> line.replace("\\n", "\n")).toList();
      var heading = (lines.getFirst() + " ").split(" ", -1);
      examples.add(
          new Example(
              heading[0], heading[1], lines.get(1).substring(2), lines.getLast().substring(2)));
    }
    return examples;
  }
}
