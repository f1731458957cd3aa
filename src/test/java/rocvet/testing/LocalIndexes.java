package rocvet.testing;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import rocvet.facts.PythonPackage;
import rocvet.host.Disk;

/**
 * Package indexes on loopback, with stand-in wheels that have upstream's names and versions. Below
 * the host "cut" each wheel ends early, below "stalled" it never ends, and "private" wants a login.
 */
public final class LocalIndexes implements AutoCloseable {
  public static final String LOGIN = "ada:s3cr3t";
  private static final String BASIC = "Basic " + Base64.getEncoder().encodeToString(utf8(LOGIN));

  /** Gets a permit whenever a download has stalled. */
  public final Semaphore stalls = new Semaphore(0);

  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final Map<String, String> pages = new ConcurrentHashMap<>();
  private final HttpServer server;

  public LocalIndexes() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          var asked = exchange.getRequestURI().getPath();
          var path = asked.replaceFirst("^/(cut|stalled|private)/", "/");
          var login = exchange.getRequestHeaders().getFirst("Authorization");
          if (asked.startsWith("/private/") && !BASIC.equals(login)) {
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
            return;
          }
          var body = pages.containsKey(path) ? utf8(pages.get(path)) : files.get(path);
          exchange.getResponseHeaders().add("Content-Type", "text/html");
          boolean empty = body == null || exchange.getRequestMethod().equals("HEAD");
          exchange.sendResponseHeaders(body == null ? 404 : 200, empty ? -1 : body.length);
          if (!empty && asked.matches("/(cut|stalled)/.*whl")) {
            exchange.getResponseBody().write(body, 0, body.length / 2);
            exchange.getResponseBody().flush();
            if (asked.startsWith("/stalled/")) {
              stalls.release();
              return;
            }
          } else if (!empty) {
            exchange.getResponseBody().write(body);
          }
          exchange.close();
        });
    server.start();
  }

  /** The text with every index's address turned into that of its stand-in. */
  public String redirect(String text) {
    return text.replace("https://", "http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  /** Adds a wheel of the files in a tree, with its metadata beside it as pytorch.org has it. */
  public void add(String index, String name, String version, Tree content, String... requires)
      throws IOException {
    var start = name.replace('-', '_') + "-" + version;
    var metadata =
        new StringBuilder("Metadata-Version: 2.1\nName: " + name + "\nVersion: " + version + "\n");
    for (var line : requires) {
      if (line.contains("extra ==")) {
        metadata.append("Provides-Extra: " + line.split("\"")[1] + "\n");
      }
      metadata.append("Requires-Dist: " + line + "\n");
    }
    var entries = new TreeMap<String, byte[]>();
    try (var paths = Files.walk(content.root())) {
      for (var file : paths.filter(Files::isRegularFile).toList()) {
        if (!file.toString().contains(".dist-info/")) {
          entries.put(content.root().relativize(file).toString(), Files.readAllBytes(file));
        }
      }
    }
    var info = start + ".dist-info/";
    entries.put(info + "METADATA", utf8(metadata));
    entries.put(
        info + "WHEEL", utf8("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"));
    var record = new StringBuilder();
    entries.forEach(
        (path, bytes) -> {
          var hash =
              Base64.getUrlEncoder().withoutPadding().encodeToString(Disk.digest().digest(bytes));
          record.append(path + ",sha256=" + hash + "," + bytes.length + "\n");
        });
    entries.put(info + "RECORD", utf8(record + info + "RECORD,,\n"));
    var zipped = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(zipped)) {
      for (var entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    var file = start + "-py3-none-any.whl";
    files.put(folder(index, name) + file + ".metadata", utf8(metadata));
    list(folder(index, name), file, zipped.toByteArray(), " data-dist-info-metadata=\"true\"");
  }

  /** Adds a wheel or a source archive as it is, with no metadata beside it, as AMD has them. */
  public void add(String index, String name, Path file) throws IOException {
    list(folder(index, name), file.getFileName().toString(), Files.readAllBytes(file), "");
  }

  private static String folder(String index, String name) {
    return index.replace("https:/", "").replaceAll("/$", "")
        + "/"
        + PythonPackage.normalName(name)
        + "/";
  }

  private void list(String folder, String file, byte[] bytes, String attributes) {
    files.put(folder + file, bytes);
    pages.merge(
        folder,
        "<a href=\"%s\"%s>%s</a>\n".formatted(file.replace("+", "%2B"), attributes, file),
        (page, link) -> page + link);
    pages.compute(folder, (_, page) -> page.startsWith("<!") ? page : "<!DOCTYPE html>\n" + page);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static byte[] utf8(CharSequence text) {
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }
}
