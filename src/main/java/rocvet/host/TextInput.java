package rocvet.host;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * Where bytes become text. They are UTF-8 unless a byte order mark says otherwise.
 *
 * @param utf8 the text without its mark, still as bytes, so that it can be searched undecoded
 * @param savedAs the encoding that it came in
 */
public record TextInput(InputStream utf8, Charset savedAs) {
  private static final ByteOrderMark[] MARKS = {
    ByteOrderMark.UTF_8,
    ByteOrderMark.UTF_16LE,
    ByteOrderMark.UTF_16BE,
    ByteOrderMark.UTF_32LE,
    ByteOrderMark.UTF_32BE
  };

  /** What a user saved. PowerShell writes UTF-16 when it redirects what a program prints. */
  public static TextInput of(InputStream in) throws IOException {
    return open(in, MARKS);
  }

  /** What a user saved, whole. */
  public static String decode(byte[] bytes) {
    return mayBeMarked(bytes) ? whole(bytes, MARKS) : new String(bytes, StandardCharsets.UTF_8);
  }

  /** A file for git, Python or a shell, none of which would understand it in UTF-16. */
  public static String decodeUtf8(byte[] bytes) {
    return mayBeMarked(bytes)
        ? whole(bytes, ByteOrderMark.UTF_8)
        : new String(bytes, StandardCharsets.UTF_8);
  }

  /** No mark starts with a character of ASCII but NUL. A survey reads hundreds of tiny files. */
  public static boolean mayBeMarked(byte[] bytes) {
    return bytes.length > 0 && bytes[0] <= 0;
  }

  private static String whole(byte[] bytes, ByteOrderMark... marks) {
    try {
      InputStream in = open(new ByteArrayInputStream(bytes), marks).utf8();
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static TextInput open(InputStream source, ByteOrderMark... marks) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder().setInputStream(source).setByteOrderMarks(marks).get();
    Charset charset = Charset.forName(in.hasBOM() ? in.getBOMCharsetName() : "UTF-8");
    return new TextInput(
        charset.equals(StandardCharsets.UTF_8)
            ? in
            : ReaderInputStream.builder()
                .setReader(new InputStreamReader(in, charset))
                .setCharset(StandardCharsets.UTF_8)
                .get(),
        charset);
  }
}
