package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.PythonPackage;
import rocvet.host.Host;
import rocvet.tables.LibraryNames;
import rocvet.text.JsonReader;

/** Finds the distribution that a file was installed by. */
public final class FileOwners {
  private final Host host;
  private final Map<Path, List<Owner>> installed = new HashMap<>();
  private final List<Path> roots;

  /** A distribution; the version and the metadata are null where none claims the file. */
  public record Owner(String name, @Nullable String version, @Nullable Path metadata) {}

  public FileOwners(Host host, List<Path> roots) {
    this.host = host;
    this.roots = roots;
  }

  /** By the name of the folder alone, which reads no file. */
  Owner byName(PackageFiles found) {
    String name = PythonPackage.normalName(found.name());
    for (Path root : roots) {
      for (Owner owner : in(root)) {
        if (owner.name().equals(name)) {
          return owner;
        }
      }
    }
    return new Owner(name, null, null);
  }

  /** By the lists of installed files: cupy's folder, for one, belongs to cupy-cuda12x. */
  public Owner byRecord(PackageFiles found, Path file) {
    Path root = found.top().resolveSibling(".").normalize();
    String relative = root.relativize(file).toString();
    String start = PythonPackage.normalName(found.name()).split("-", -1)[0];
    List<Owner> likelyFirst = new ArrayList<>(in(root));
    likelyFirst.sort(Comparator.comparing(owner -> !owner.name().startsWith(start)));
    for (Owner owner : likelyFirst) {
      if (lists(host, Objects.requireNonNull(owner.metadata()), relative)) {
        return owner;
      }
    }
    return byName(found);
  }

  /** Whether a distribution's list of installed files has that one. */
  static boolean lists(Host host, Path metadata, String file) {
    return ("\n" + host.value(metadata.resolve("RECORD")).orElse("")).contains("\n" + file + ",");
  }

  /** What direct_url.json records of an install that was not from an index, as pip takes it. */
  @Nullable String origin(Owner owner) {
    // conda's packages record the folder of the machine that built them.
    if (owner.metadata() == null
        || host.value(owner.metadata().resolve("INSTALLER")).equals(Optional.of("conda"))) {
      return null;
    }
    Object record =
        host.value(owner.metadata().resolve("direct_url.json"))
            .flatMap(text -> JsonReader.FILES.tryRead(text))
            .orElse(null);
    return field(record, "url")
        .map(
            url ->
                field(record, "vcs_info", "vcs").map(vcs -> vcs + "+").orElse("")
                    + url
                    + field(record, "vcs_info", "commit_id").map(commit -> "@" + commit).orElse("")
                    + field(record, "subdirectory").map(part -> "#subdirectory=" + part).orElse(""))
        .orElse(null);
  }

  /** It goes into a command, and no URL has quotes, backslashes or control characters. */
  private static Optional<String> field(@Nullable Object record, String... keys) {
    return JsonReader.at(record, String.class, keys)
        .filter(text -> text.matches("[^\"\\\\\\p{Cntrl}]+"));
  }

  private List<Owner> in(Path root) {
    List<Owner> owners = installed.get(root);
    if (owners == null) {
      owners = new ArrayList<>();
      for (Path entry : host.children(root, name -> name.endsWith("-info"))) {
        String name = LibraryNames.of(entry);
        String[] parts = name.substring(0, Math.max(0, name.lastIndexOf('.'))).split("-", -1);
        if (parts.length > 1) {
          owners.add(new Owner(PythonPackage.normalName(parts[0]), parts[1], entry));
        }
      }
      installed.put(root, owners);
    }
    return owners;
  }
}
