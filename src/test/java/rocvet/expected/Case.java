package rocvet.expected;

import java.util.function.Consumer;

/** The command lines whose output is kept in src/test/resources/expected/NAME.txt. */
record Case(String name, Consumer<Transcript> script) {
  String output() {
    var transcript = new Transcript();
    script.accept(transcript);
    return transcript.toString();
  }
}
