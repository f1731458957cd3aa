package rocvet.logs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** What happens to a log between the program and rocvet. None of it may change the answer. */
enum LogDistortion {
  COLOUR(eachLine(line -> "\033[1;31m" + line.replace(": ", "\033[0m: \033[2m") + "\033[0m\033[K")),
  CRLF(eachLine(line -> line + "\r")),
  PROGRESS(eachLine(line -> " 10%|█   | 1/10 [00:01<00:09]\r 20%|██  | 2/10\r\033[2K" + line)),
  RANK(eachLine(line -> "[rank3]: " + line)),
  TIMESTAMP(eachLine(line -> "2026-01-02T03:04:05.6789012Z " + line)),
  STACKED(
      eachLine(line -> "web-1  | [2026-01-02 03:04:05,678] (Worker_TP0 pid=71) [rank0]:" + line)),
  QUOTED(eachLine(line -> "> > " + line)),
  FENCED(log -> utf8("It fails:\n\n```console\n" + log + "\n```\n")),
  WRAPPED_40(eachLine(line -> wrap(line, 40))),
  WRAPPED_60(eachLine(line -> wrap(line, 60))),
  WRAPPED_80(eachLine(line -> wrap(line, 80))),
  WRAPPED_133(eachLine(line -> wrap(line, 133))),
  WRAPPED_AT_WORDS(eachLine(line -> line.replaceAll("(?=.{73})(.{1,72}) ", "$1\n"))),
  WRAPPED_AND_QUOTED(eachLine(line -> "> " + wrap(line, 80).replace("\n", "\n> "))),
  UTF8_BOM(log -> utf8("\ufeff" + log)),
  UTF16_LE_BOM(log -> ("\ufeff" + log).getBytes(StandardCharsets.UTF_16LE)),
  UTF16_BE_BOM(log -> log.getBytes(StandardCharsets.UTF_16)),
  UTF16_LE(log -> log.getBytes(StandardCharsets.UTF_16LE)),
  INVALID_BYTES(
      log ->
          ("\u00c3\u00ff\n" + log.replace("\n", " \u00fe\u0080\n"))
              .getBytes(StandardCharsets.ISO_8859_1)),
  GZIP(log -> gzip(utf8(log))),
  NOTEBOOK(
      log ->
          utf8(
              """
              Cell In[3], line 2
                    1 import torch
              ----> 2 start()

              File ~/lib/start.py:41, in start()
                   39     if not ready:
                   40         message = "No HIP GPUs are available"
              ---> 41     check("Torch not compiled with CUDA enabled")
                   42         "Found no NVIDIA driver on your system"

              """
                  + log)),
  IN_A_LONG_LOG(log -> utf8(filler(9_000) + log + "\n" + filler(9_000)));

  private final Function<String, byte[]> change;

  LogDistortion(Function<String, byte[]> change) {
    this.change = change;
  }

  byte[] on(String log) {
    return change.apply(log);
  }

  static String filler(int lines) {
    return "step 1200 of 90000, loss 0.4312, 812.4 tokens/s\n".repeat(lines);
  }

  static byte[] gzip(byte[] bytes) {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  private static String wrap(String line, int width) {
    return line.replaceAll("(.{" + width + "})(?=.)", "$1\n").replaceAll(" +\n", "\n");
  }

  private static Function<String, byte[]> eachLine(UnaryOperator<String> change) {
    return log -> utf8(log.lines().map(change).collect(Collectors.joining("\n")));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
