package rocvet.commands.scan.syntax;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import rocvet.text.BadInputException;
import rocvet.text.JsonReader;

/** A JSON file that is kept in git, and whose damage must not end a scan. */
public final class JsonFile {
  private JsonFile() {}

  public static @Nullable Object parse(String text) throws IOException {
    if (text.startsWith("version https://git-lfs")) {
      throw new IOException("only a pointer to the file; run `git lfs pull`");
    }
    if (text.isBlank()) {
      throw new IOException("the file is empty");
    }
    try {
      return JsonReader.FILES.read(text);
    } catch (BadInputException e) {
      throw new IOException(
          text.contains("\n<<<<<<< ") ? "the file has a merge conflict" : e.getMessage(), e);
    }
  }
}
