package rocvet.commands.scan.syntax;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import rocvet.commands.scan.Notebooks;
import rocvet.commands.scan.rules.Guards;
import rocvet.fuzz.FuzzTarget;
import rocvet.host.TextInput;

class NotebookFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    var current =
        Notebooks.of(
            "## A",
            "if x:\n  y = !ls \\\n -l\n%time f()",
            "%%bash\nls",
            "%%writefile a.cu\nint a;");
    var old = "{\"worksheets\":[{\"cells\":[{\"cell_type\":\"code\",\"input\":\"%env A=1\"}]}]}";
    return List.of(current.getBytes(StandardCharsets.UTF_8), old.getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    var origin = new Origin("n.ipynb", "n.ipynb", Path.of("/"), "n.ipynb");
    var notebook = Notebook.parse(TextInput.decode(input));
    return NotebookSources.of(notebook, origin, (file, at) -> Guards.of(file).covers(at)).stream()
        .map(source -> source.code + source.position(source.code.length()))
        .toList();
  }
}
