package rocvet.repair;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Action;
import rocvet.host.Host;
import rocvet.host.TextInput;
import rocvet.text.Shell;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;

/** Changes "env" in a Jupyter kernel's kernel.json, and leaves every other byte as it is. */
final class KernelJson {
  private static final String ENV = "env";

  private KernelJson() {}

  /** Where an object's member starts, where its value does, and where both end. */
  private record Member(String name, int start, int value, int end) {}

  static boolean isRunning(Facts facts) {
    return kernel(facts).filter(PythonEnvironment.Kernel::running).isPresent();
  }

  static String reason(Action.VariableChange change) {
    return "The kernel's \"env\" will "
        + (change instanceof Action.SetVariable(String name, String value)
            ? "set " + Shell.assignment(name, value)
            : "no longer set " + change.name())
        + ", from its next start.";
  }

  /** After the edits that are pending. A link, as into a folder of dotfiles, stays one. */
  static Edit edit(
      Host host, Facts facts, List<Action.VariableChange> changes, Map<Path, Edit> pending)
      throws IOException {
    Path file = host.real(kernel(facts).map(PythonEnvironment.Kernel::file).orElseThrow());
    Edit earlier = pending.get(file);
    String before = earlier == null ? Edit.read(host, file) : earlier.newBytes();
    byte[] bytes = changed(Edit.bytes(Objects.requireNonNullElse(before, "")), changes);
    String after = new String(bytes, StandardCharsets.ISO_8859_1);
    if (earlier == null && after.equals(before)) {
      throw new IOException(file + " has that already; restart the kernel");
    }
    return Edit.ofText(host, file, before, after);
  }

  static byte[] changed(byte[] bytes, List<Action.VariableChange> changes) throws IOException {
    Charset charset = TextInput.of(new ByteArrayInputStream(bytes)).savedAs();
    String text = new String(bytes, charset);
    if (!Arrays.equals(text.getBytes(charset), bytes)) {
      throw new IOException("its kernel.json is not in UTF-8");
    }
    for (Action.VariableChange change : changes) {
      int top = text.indexOf('{');
      if (last(text, top, ENV).isEmpty() || text.startsWith("null", env(text))) {
        text = put(text, top, ENV, "{}");
      }
      // Jupyter expands $NAME in a value.
      text =
          change instanceof Action.SetVariable(String name, String value)
              ? put(text, env(text), name, quoted(value.replace("$", "$$")))
              : remove(text, env(text), change.name());
    }
    return text.getBytes(charset);
  }

  private static Optional<PythonEnvironment.Kernel> kernel(Facts facts) {
    return Optional.ofNullable(facts.python().environment()).map(PythonEnvironment::kernel);
  }

  private static int env(String text) throws IOException {
    return last(text, text.indexOf('{'), ENV).orElseThrow().value();
  }

  /** A new member follows the last, with the same line break and indent. */
  private static String put(String text, int object, String name, String json) throws IOException {
    Member old = last(text, object, name).orElse(null);
    if (old != null) {
      return text.substring(0, old.value()) + json + text.substring(old.end());
    }
    List<Member> all = members(text, object);
    String member = quoted(name) + ": " + json;
    if (all.isEmpty()) {
      return text.substring(0, object + 1) + member + text.substring(object + 1);
    }
    Member last = all.getLast();
    String before = text.substring(0, last.start());
    String gap = before.substring(before.stripTrailing().length());
    return text.substring(0, last.end()) + "," + gap + member + text.substring(last.end());
  }

  private static String remove(String text, int object, String name) throws IOException {
    List<Member> all = members(text, object);
    StringBuilder rest = new StringBuilder(text);
    boolean followed = false;
    for (int at = all.size() - 1; at >= 0; at--) {
      Member member = all.get(at);
      if (!member.name().equals(name)) {
        followed = true;
      } else if (followed) {
        rest.delete(member.start(), all.get(at + 1).start());
      } else {
        rest.delete(at == 0 ? object + 1 : all.get(at - 1).end(), member.end());
      }
    }
    return rest.toString();
  }

  /** Of two equal keys, the last counts. */
  private static Optional<Member> last(String text, int object, String name) throws IOException {
    return members(text, object).reversed().stream()
        .filter(member -> member.name().equals(name))
        .findFirst();
  }

  private static List<Member> members(String text, int object) throws IOException {
    if (!text.startsWith("{", object)) {
      throw new IOException("its kernel.json has no object where one belongs");
    }
    List<Member> all = new ArrayList<>();
    char[] rest = text.substring(object).toCharArray();
    try (JsonParser in = new JsonFactory().createParser(ObjectReadContext.empty(), rest)) {
      in.nextToken();
      for (in.nextToken(); in.currentToken() == JsonToken.PROPERTY_NAME; ) {
        String name = in.currentName();
        int start = object + offset(in);
        in.nextToken();
        int value = object + offset(in);
        in.skipChildren().nextToken();
        int end = object + offset(in);
        while (text.charAt(end - 1) == ',' || text.charAt(end - 1) <= ' ') {
          end--;
        }
        all.add(new Member(name, start, value, end));
      }
    } catch (JacksonException e) {
      throw new IOException("its kernel.json is not valid JSON", e);
    }
    return all;
  }

  private static int offset(JsonParser in) {
    return (int) in.currentTokenLocation().getCharOffset();
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, json);
    return json.append('"').toString();
  }
}
