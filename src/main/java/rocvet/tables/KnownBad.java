package rocvet.tables;

import java.util.List;
import java.util.stream.Stream;

/**
 * A combination of GPU, build, kernel, platform, variable or package that is reported to fail.
 * known-bad.tsv explains the columns.
 *
 * @param conditions all must hold
 * @param warns whether it is a warning; otherwise a note
 * @param condemns whether its builds are never advised
 * @param cause the id of the cause that reports it
 * @param effect what the user sees
 * @param settings the changes of variables that end it; empty if none does
 */
public record KnownBad(
    List<Condition> conditions,
    boolean warns,
    boolean condemns,
    String cause,
    String summary,
    String effect,
    String wayOut,
    List<Setting> settings,
    String sources) {
  public static final List<KnownBad> ALL =
      TsvRow.all("known-bad").stream().map(KnownBad::parse).toList();

  /** One term of a row's first column. */
  public sealed interface Condition {}

  public sealed interface OfBuild extends Condition {}

  public sealed interface OfMachine extends Condition {}

  public record OnGpu(List<String> targets) implements OfMachine {}

  public record TorchIn(VersionRange range) implements OfBuild {}

  public record RocmIn(VersionRange range) implements OfBuild {}

  /** Who built torch: pytorch.org, amd or radeon. */
  public record From(List<String> makers) implements OfBuild {}

  /** The date of one of AMD's nightlies. */
  public record NightIn(VersionRange range) implements OfBuild {}

  public record HasCodeFor(List<String> targets) implements OfBuild {}

  public record KernelIs(String release) implements OfMachine {}

  public record LinuxIn(VersionRange range) implements OfMachine {}

  public record OnWsl() implements OfMachine {}

  public record SeveralGpus() implements OfMachine {}

  public record SpaceInPath() implements OfMachine {}

  /** The first of the variables that is set has that item in its comma-separated value. */
  public record Has(List<String> variables, String item) implements OfMachine {}

  /** The variable does not have that value, which is a cure. */
  public record Unless(String variable, String value) implements OfMachine {}

  public record IsSet(String variable, boolean set) implements OfMachine {}

  public record Installed(List<String> names, VersionRange range) implements OfMachine {}

  /** A change of variables. */
  public sealed interface Setting {}

  public record SetTo(String variable, String value) implements Setting {}

  /** Takes out the item that the row's {@link Has} names. */
  public record Remove() implements Setting {}

  /** Whether another build could end it. */
  public boolean dependsOnBuild() {
    return conditions.stream().anyMatch(OfBuild.class::isInstance);
  }

  /**
   * Whether it takes an option that can simply be left out, which is no reason for another build.
   */
  public boolean isOfAnOption() {
    return settings.contains(new Remove());
  }

  private static KnownBad parse(TsvRow row) {
    return new KnownBad(
        Stream.of(row.cell(0).split(" ", -1)).map(KnownBad::condition).toList(),
        row.cell(1).equals("warning"),
        !row.cell(1).equals("note"),
        row.cell(2),
        row.cell(3),
        row.cell(4),
        row.cell(5),
        row.list(6).stream().map(KnownBad::setting).toList(),
        row.cell(7));
  }

  private static Setting setting(String text) {
    String[] parts = text.split("=", 2);
    return text.equals("remove") ? new Remove() : new SetTo(parts[0], parts[1]);
  }

  private static Condition condition(String term) {
    String[] parts = term.split("=", 3);
    return switch (parts[0]) {
      case "gpu" -> new OnGpu(List.of(parts[1].split(",", -1)));
      case "torch" -> new TorchIn(VersionRange.of(parts[1]));
      case "rocm" -> new RocmIn(VersionRange.of(parts[1]));
      case "from" -> new From(List.of(parts[1].split(",", -1)));
      case "linux" -> new LinuxIn(VersionRange.of(parts[1]));
      case "kernel" -> new KernelIs(parts[1]);
      case "night" -> new NightIn(VersionRange.of(parts[1]));
      case "code" -> new HasCodeFor(List.of(parts[1].split(",", -1)));
      case "wsl" -> new OnWsl();
      case "several-gpus" -> new SeveralGpus();
      case "path-has-space" -> new SpaceInPath();
      case "has" -> new Has(List.of(parts[1].split(",", -1)), parts[2]);
      case "set", "unset" -> new IsSet(parts[1], parts[0].equals("set"));
      case "unless" -> new Unless(parts[1], parts[2]);
      case "package" -> new Installed(List.of(parts[1].split(",", -1)), VersionRange.of(parts[2]));
      default -> throw new IllegalArgumentException("known-bad.tsv has no condition " + term);
    };
  }
}
