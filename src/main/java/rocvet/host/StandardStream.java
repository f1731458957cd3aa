package rocvet.host;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.commons.io.output.WriterOutputStream;
import org.jspecify.annotations.Nullable;

/** A standard stream that remembers why it could not be written, which PrintWriter forgets. */
public final class StandardStream extends PrintWriter {
  private final Sink sink;

  private static final class Sink extends FileOutputStream {
    private volatile @Nullable IOException failure;

    Sink(FileDescriptor descriptor) {
      super(descriptor);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      try {
        super.write(bytes, from, length);
      } catch (IOException e) {
        failure = e;
        throw e;
      }
    }
  }

  public StandardStream(FileDescriptor descriptor) {
    this(new Sink(descriptor));
  }

  private StandardStream(Sink sink) {
    super(new BufferedWriter(new OutputStreamWriter(sink, StandardCharsets.UTF_8)));
    this.sink = sink;
  }

  /** The same stream, for bytes that need not be text. Any other writer gets them as UTF-8. */
  public static OutputStream bytes(PrintWriter writer) {
    writer.flush();
    try {
      return writer instanceof StandardStream output
          ? output.sink
          : WriterOutputStream.builder().setWriter(writer).setCharset(StandardCharsets.UTF_8).get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Flushes, and says why output was lost. A reader that left, as head(1) does, lost nothing. */
  public static Optional<String> loss(PrintWriter writer) {
    if (!writer.checkError()) {
      return Optional.empty();
    }
    IOException failure = writer instanceof StandardStream output ? output.sink.failure : null;
    if (failure == null) {
      return Optional.of("input or output error");
    }
    return isClosedPipe(failure) ? Optional.empty() : Optional.of(IoErrors.describe(failure));
  }

  /** The JDK has no type for EPIPE. The launcher keeps the C library's messages in English. */
  public static boolean isClosedPipe(IOException failure) {
    return IoErrors.describe(failure).equals("broken pipe");
  }
}
