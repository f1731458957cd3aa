package rocvet.tables;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The project that a library is part of, and its package in each family of systems. A package is
 * null where none is known to have this version.
 *
 * @param project with the major versions that have this SONAME
 * @param remark what else the user must know; empty if nothing
 */
public record SystemLibrary(
    String project,
    @Nullable String debian,
    @Nullable String fedora,
    @Nullable String arch,
    @Nullable String suse,
    @Nullable String conda,
    String remark) {
  /** For a version that the table lacks, only the project is known. */
  public static Optional<SystemLibrary> of(String soname) {
    int end = soname.indexOf(".so.");
    String any = end < 0 ? soname : soname.substring(0, end) + ".so.*";
    List<TsvRow> rows = TsvRow.all("libraries");
    return Stream.of(soname, any)
        .flatMap(name -> rows.stream().filter(row -> row.list(0).contains(name)))
        .findFirst()
        .map(SystemLibrary::parse);
  }

  /** Whether it is of the same project as another, in versions that fewer systems have. */
  public boolean narrows(SystemLibrary other) {
    return !project.equals(other.project)
        && name().equals(other.name())
        && packageCount() < other.packageCount();
  }

  private String name() {
    return project.replaceFirst(" [0-9].*", "");
  }

  private long packageCount() {
    return Stream.of(debian, fedora, arch, suse, conda).filter(Objects::nonNull).count();
  }

  private static SystemLibrary parse(TsvRow row) {
    return new SystemLibrary(
        row.cell(1),
        row.optional(2),
        row.optional(3),
        row.optional(4),
        row.optional(5),
        row.optional(6),
        row.optional(7) == null ? "" : row.cell(7));
  }
}
