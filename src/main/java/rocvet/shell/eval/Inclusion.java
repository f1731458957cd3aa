package rocvet.shell.eval;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import rocvet.host.IoErrors;

/** {@code source} and {@code eval}, which run more commands in the same shell. */
final class Inclusion {
  private Inclusion() {}

  static Truth source(Call call) {
    Interpreter shell = call.shell();
    String name = call.argument(1);
    Path path = FileView.resolve(call.state(), name).map(Path::normalize).orElse(null);
    if (shell.programs().source(path == null ? Path.of(name.replace('\0', '?')) : path, call)) {
      return Truth.TRUE;
    }
    if (path == null && !name.endsWith("/bin/activate")) {
      call.state().skipAnything(call.doubt(2, "the file's name is not known"));
      return Truth.TRUE;
    }
    if (path == null) {
      return setUp(call, "the file's name is not known");
    }
    String text;
    try {
      text = shell.files().read(path);
    } catch (IOException e) {
      return setUp(call, IoErrors.describe(e));
    }
    List<String> outerArguments = call.state().arguments;
    boolean given = call.words().size() > 2;
    call.state().arguments = given ? call.words().subList(2, call.words().size()) : outerArguments;
    shell.flow().returning(() -> shell.within(path, shell.parse(text, null)));
    call.state().arguments = given ? outerArguments : call.state().arguments;
    return call.state().status;
  }

  /** For a file that cannot be read, and that is taken to bring a Python. */
  private static Truth setUp(Call call, String why) {
    call.state().skipSetUp(call.doubt(2, why));
    call.state().prepend("PATH", Unknown.TEXT, call.place());
    return Truth.UNKNOWN;
  }

  static Truth evaluate(Call call) {
    String text = String.join(" ", call.arguments());
    if (Unknown.isIn(text) && !text.matches("(?s)[\\w./-]++ (?<!export ).*")) {
      call.state().skipAnything(call.doubt(1, "its text comes from a command's output"));
      return Truth.UNKNOWN;
    }
    // What is not known is then taken for more arguments of the command that is.
    return call.shell().statusOf(call.shell().parse(text, call));
  }
}
