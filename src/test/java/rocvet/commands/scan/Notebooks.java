package rocvet.commands.scan;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes notebooks in Jupyter's layout. */
public final class Notebooks {
  private Notebooks() {}

  /** A cell that starts with "## " is Markdown. */
  public static String of(String... cells) {
    return Stream.of(cells)
        .map(Notebooks::cell)
        .collect(Collectors.joining(",\n", "{\n \"cells\": [\n", "\n ],\n \"nbformat\": 4\n}\n"));
  }

  private static String cell(String source) {
    var lines =
        source
            .lines()
            .map(line -> "    \"" + line.replace("\\", "\\\\").replace("\"", "\\\"") + "\\n\"")
            .collect(Collectors.joining(",\n"));
    return """
      {
       "cell_type": "%s",
       "outputs": [{"data": {
          "source": ["os.system('nvidia-smi')"]}}],
       "source": [
    %s
       ]
      }\
    """
        .formatted(source.startsWith("## ") ? "markdown" : "code", lines);
  }
}
