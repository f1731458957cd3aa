package rocvet.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.NamedInput;
import rocvet.text.BadInputException;

/** Reads and writes snapshots. One that cannot be read gives a BadInputException. */
public final class Snapshots {
  public static final int MOST_BYTES = 8 << 20;

  private Snapshots() {}

  /** From a file or a pipe that holds a snapshot, or a report with one in it. */
  public static Snapshot read(Host host, Path file) {
    try (InputStream in = NamedInput.open(host, file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw new BadInputException(file + ": " + IoErrors.describe(e));
    }
  }

  /** From a stream, which a complaint calls by that name. */
  public static Snapshot read(InputStream in, String name) {
    try {
      return parse(in.readNBytes(MOST_BYTES + 1));
    } catch (IOException e) {
      throw new BadInputException(name + ": " + IoErrors.describe(e));
    } catch (NoSnapshotException e) {
      throw new NoSnapshotException(name + ": " + e.getMessage(), e.text());
    } catch (BadInputException e) {
      throw new BadInputException(name + ": " + e.getMessage());
    }
  }

  public static Snapshot parse(byte[] bytes) {
    return SnapshotCodec.read(JsonTree.parse(SnapshotFinder.open(bytes)));
  }

  /** The number of the line on which a snapshot seems to start; 0 if none does. */
  public static long lineIn(String text) {
    int mark = SnapshotFinder.mark(text);
    return mark < 0 ? 0 : 1 + text.chars().limit(mark).filter(c -> c == '\n').count();
  }

  /** One line of printable ASCII whose first key is rocvet_snapshot, with no line end. */
  public static String line(Snapshot snapshot) {
    return JsonTree.print(SnapshotCodec.write(snapshot), false);
  }

  public static String indented(Snapshot snapshot) {
    return JsonTree.print(SnapshotCodec.write(snapshot), true);
  }

  /** Compressed, in short lines, for where the plain line is too long. */
  public static String packed(Snapshot snapshot) {
    return SnapshotFinder.pack(line(snapshot));
  }
}
