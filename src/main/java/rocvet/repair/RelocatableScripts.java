package rocvet.repair;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.host.BinaryFile;
import rocvet.host.Disk;
import rocvet.host.Host;

/**
 * In a relocatable venv, uv makes each script find Python by a path from its own folder. That path
 * starts at the staging folder, and would lead nowhere after the swap.
 */
public final class RelocatableScripts {
  /** Its group is the way from the script's folder to Python's. */
  private static final Pattern START =
      Pattern.compile(
          "\\A#!/bin/sh\n'''exec' \"\\$\\(dirname [^\n]*?\\)\"/'(\\.\\./[^\n]*/)[^/\n]+' ");

  private static final int LONGEST_START = 4096;

  private RelocatableScripts() {}

  /** Has the staged scripts look for Python beside themselves. */
  public static void anchor(InstallFolder folder) throws IOException {
    Host host = folder.host();
    for (Path script : host.children(folder.staging().resolve("bin"), _ -> true)) {
      Matcher start = START.matcher(host.isFile(script) ? head(host, script) : "");
      if (start.find()) {
        String text = latin(host.bytes(script));
        String anchored = text.substring(0, start.start(1)) + text.substring(start.end(1));
        replace(folder, script, anchored);
        record(folder, script, anchored.length());
      }
    }
  }

  private static void record(InstallFolder folder, Path script, int size) throws IOException {
    Host host = folder.host();
    String name = Edit.bytesOf("../../../bin/" + script.getFileName());
    Pattern row = Pattern.compile("(?md)^" + Pattern.quote(name) + ",[^\r\n]*");
    String changed = name + "," + PackageRestore.hash(new Disk(host), script) + "," + size;
    for (Distribution each : folder.staged()) {
      Path record = each.info().resolve("RECORD");
      Matcher match = row.matcher(latin(host.bytes(record)));
      if (match.find()) {
        replace(folder, record, match.replaceFirst(Matcher.quoteReplacement(changed)));
      }
    }
  }

  private static void replace(InstallFolder folder, Path file, String text) throws IOException {
    new Disk(folder.host())
        .write(
            file,
            folder.scratch().resolve("script"),
            Edit.bytes(text),
            folder.host().ownership(file).mode());
  }

  /** A package may bring a large program, too. */
  private static String head(Host host, Path script) throws IOException {
    try (BinaryFile binary = host.open(script)) {
      return latin(binary.bytes(0, Math.min(binary.size(), LONGEST_START)));
    }
  }

  /** One character a byte, so that any encoding comes through. */
  private static String latin(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
