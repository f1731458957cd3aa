package rocvet.survey.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.binary.DynamicSection;
import rocvet.binary.ElfFile;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.StaleLink;
import rocvet.facts.Torch;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.tables.LibraryNames;

/** Finds the links in torch/lib that give a bundled library its SONAME. Wheels ship none. */
public final class SonameLinksReader {
  private SonameLinksReader() {}

  public static List<StaleLink> read(Host host, Facts facts) {
    return links(host, facts).stream().flatMap(link -> stale(host, link).stream()).toList();
  }

  /** Those of torch, and those that an uninstalled torch left in the environment. */
  public static List<Path> links(Host host, Facts facts) {
    Optional<Path> own =
        Optional.ofNullable(facts.python().environment())
            .map(PythonEnvironment::site)
            .map(site -> site.resolve("torch"));
    return Stream.concat(facts.torch().map(Torch::path).stream(), own.stream())
        .map(host::real)
        .distinct()
        .flatMap(
            torch -> host.children(torch.resolve("lib"), name -> name.contains(".so.")).stream())
        .filter(
            link ->
                host.linkTarget(link)
                    .filter(target -> StaleLink.isSonameLink(link, target))
                    .filter(target -> isTied(target) || isPlain(target))
                    .isPresent())
        .toList();
  }

  /** Whether a link's target leads through torch's metadata folder, as only rocvet's do. */
  public static boolean isTied(Path target) {
    return target.startsWith("../..") && target.toString().contains(".dist-info/../");
  }

  public static Optional<StaleLink> stale(Host host, Path link) {
    boolean writable = host.isWritable(link.resolveSibling(""));
    if (host.isLink(link) && host.isAbsent(link)) {
      return Optional.of(new StaleLink(link, null, writable));
    }
    return soname(host, link)
        .filter(soname -> StaleLink.misleads(link, soname))
        .map(soname -> new StaleLink(link, soname, writable));
  }

  static Optional<String> soname(Host host, Path library) {
    try (BinaryFile file = host.open(library)) {
      return Optional.ofNullable(DynamicSection.read(new ElfFile(file)).soname());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static boolean isPlain(Path target) {
    return target.getParent() == null && LibraryNames.isRocm(target.toString());
  }
}
