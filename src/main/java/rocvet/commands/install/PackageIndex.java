package rocvet.commands.install;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Secrets;
import rocvet.host.Host;
import rocvet.text.BadInputException;

/** Where packages come from. Its address may hold credentials, and only the installer gets that. */
public final class PackageIndex {
  private static final Pattern WEB = Pattern.compile("(?i)https?://(?:(\\S*)@)?[^\\s/@]+[^\\s@]*");

  private final String url;
  private final List<String> wheels;
  private final String login;
  private final Secrets secrets = new Secrets();

  private PackageIndex(String url, List<String> wheels) {
    this.url = url;
    this.wheels = wheels;
    Matcher web = WEB.matcher(url);
    login = web.matches() && web.group(1) != null ? web.group(1) : "";
    secrets.learn(url);
  }

  static PackageIndex at(String url) {
    return new PackageIndex(url, List.of());
  }

  /** As the user gave it: a URL, or a folder that holds an index or just wheels. */
  static PackageIndex named(Host host, String text) {
    String given = text.strip();
    if (WEB.matcher(given).matches()) {
      return at(given);
    }
    Path folder = InstallRequest.folder(host, "--index-url", given.replaceFirst("^file://", ""));
    if (given.startsWith("file://") && !host.isDirectory(folder)) {
      folder = InstallRequest.folder(host, "--index-url", decoded(given.substring(7)));
    }
    if (host.isDirectory(folder)) {
      // uv splits its variable at commas.
      return new PackageIndex(
          host.physical(folder).toUri().toString().replace(",", "%2C"),
          host.children(folder, name -> name.endsWith(".whl")).stream()
              .map(file -> String.valueOf(file.getFileName()))
              .toList());
    }
    // It is not repeated, as a login in a mistyped address cannot be told from the rest.
    throw new BadInputException(
        "--index-url needs an address that starts with https:// or http://, or a folder that"
            + " exists");
  }

  /** For the installer's variables, and never for its arguments, which every user can read. */
  String url() {
    return url;
  }

  /** The files of a plain folder of wheels; none for an index. */
  List<String> wheels() {
    return wheels;
  }

  /** For a file that others read; empty if another part of it than the login is secret. */
  Optional<String> withoutLogin() {
    String open = login.isEmpty() ? url : url.replace(login + "@", "");
    return Optional.of(open).filter(_ -> open.startsWith("file:") || hide(open).equals(open));
  }

  /** The user's name and password; none if it has no login. */
  List<String> login() {
    return Stream.of(login.split(":", 2))
        .filter(part -> !part.isEmpty())
        .map(PackageIndex::decoded)
        .toList();
  }

  private static String decoded(String part) {
    return URLDecoder.decode(
        part.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
  }

  boolean hasSecrets() {
    return !toString().equals(url);
  }

  String hide(String text) {
    return secrets.hide(login.isEmpty() ? text : text.replace(login + "@", Secrets.CUT + "@"));
  }

  @Override
  public String toString() {
    return hide(url);
  }
}
