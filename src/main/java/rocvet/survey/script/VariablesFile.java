package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import rocvet.host.IoErrors;
import rocvet.shell.Token;
import rocvet.shell.Tokenizer;
import rocvet.shell.Word;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.Unknown;

/** The file of an --env-file, as each program reads it. */
enum VariablesFile {
  /** A variable that is set already wins. */
  UV,
  APPTAINER,
  /** Quotes and comments after a value are part of it. */
  DOCKER;

  void read(Call call, String name) {
    Path file = FileView.resolve(call.state(), name).orElse(null);
    try {
      if (file == null) {
        throw new IOException("the name of its --env-file is not known");
      }
      int number = 0;
      for (String line : call.shell().files().read(file).split("\n", -1)) {
        number++;
        call.shell().budget().spend(8);
        assign(call, line.stripLeading(), new Place(file.normalize(), number));
      }
    } catch (IOException e) {
      call.state().skipSetUp(call.doubt(2, IoErrors.describe(e)));
    }
  }

  private void assign(Call call, String line, Place place) {
    List<Token> tokens = Tokenizer.ofLine(line.replaceFirst("^export +", ""));
    Word.Assignment assignment =
        !tokens.isEmpty() && tokens.getFirst() instanceof Word word
            ? word.assignment().orElse(null)
            : null;
    if (assignment == null
        || (this == UV
            && call.state().variables().containsKey(assignment.name())
            && call.state().get(assignment.name()).passedOn() != null)) {
      return;
    }
    String value = assignment.value().unquoted();
    call.state()
        .export(
            assignment.name(),
            this == DOCKER
                ? line.substring(line.indexOf('=') + 1)
                : value.matches(".*[$`\\\\].*") ? Unknown.TEXT : value,
            place);
  }
}
