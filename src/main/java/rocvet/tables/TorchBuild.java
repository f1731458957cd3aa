package rocvet.tables;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;

/**
 * One ROCm build of torch on an index, with the exact versions that go together.
 *
 * @param versions of torch and of the companions that its index has, with their local part
 * @param targets the GPUs that its kernels were compiled for
 * @param pythons null for a build that is known and never advised
 */
public record TorchBuild(
    Layout layout,
    Version release,
    Version rocm,
    Map<String, String> versions,
    Set<GfxTarget> targets,
    @Nullable VersionRange pythons,
    Version glibc) {
  public static final String PYTORCH_INDEXES = "https://download.pytorch.org/whl/";
  public static final String AMD_INDEX = "https://stable.repo.amd.com/rocm/whl-next/";
  public static final String AMD_NIGHTLY_INDEX = "https://nightly.repo.amd.com/rocm/whl-next/";

  /** These two get no new releases, but are the only ones with the pins of their time. */
  private static final String AMD_ROCM_7_INDEX = "https://repo.amd.com/rocm/whl-multi-arch/";

  private static final String AMD_OLD_NIGHTLY_INDEX =
      "https://rocm.nightlies.amd.com/whl-multi-arch/";
  private static final Version FIRST_NIGHT_ON_NEW_INDEX = Version.of("20260823");
  private static final Pattern NIGHT = Pattern.compile("a([0-9]{8})");

  public static final List<TorchBuild> ALL = read();

  /** Where its ROCm comes from. */
  public enum Layout {
    /** PyTorch's wheel, with ROCm inside. */
    BUNDLED,
    /** AMD's wheel, with a package for each GPU that an extra names. */
    AMD,
    /** PyTorch's wheel, which requires AMD's packages for every GPU. */
    SPLIT
  }

  /** By torch's whole version, such as 2.9.1+rocm6.4. */
  public static Optional<TorchBuild> of(String version) {
    return ALL.stream().filter(build -> build.torch().equals(version)).findFirst();
  }

  /** The index that has AMD's builds with this local part, such as rocm10.2.0a20260918. */
  public static String amdIndex(String local) {
    Optional<Version> night = night(local);
    if (night.isPresent()) {
      return night.get().before(FIRST_NIGHT_ON_NEW_INDEX)
          ? AMD_OLD_NIGHTLY_INDEX
          : AMD_NIGHTLY_INDEX;
    }
    return local.startsWith("rocm7.") ? AMD_ROCM_7_INDEX : AMD_INDEX;
  }

  /** The date in the version of one of AMD's nightlies. */
  public static Optional<Version> night(String version) {
    return NIGHT.matcher(version).results().findFirst().map(date -> Version.of(date.group(1)));
  }

  /** Whether no release serves a GPU that the tables know, even through an override. */
  public static boolean noneServes(GfxTarget target) {
    return target.major() < 9
        || (!anyHas(target)
            && OverrideRule.sound(target).filter(TorchBuild::anyHas).isEmpty()
            && Chip.of(target).isPresent());
  }

  private static boolean anyHas(GfxTarget target) {
    return ALL.stream().anyMatch(build -> build.targets.contains(target));
  }

  public String torch() {
    return Objects.requireNonNull(versions.get("torch"));
  }

  public String index() {
    String local = "rocm" + rocm;
    return layout == Layout.AMD ? amdIndex(local) : PYTORCH_INDEXES + local;
  }

  /** The name of the Triton that it brings. */
  public String triton() {
    if (layout == Layout.AMD) {
      return "triton";
    }
    return release().atLeast(2, 10) ? "triton-rocm" : "pytorch-triton-rocm";
  }

  private static List<TorchBuild> read() {
    Set<GfxTarget> amds = Chip.releasedByAmd();
    List<TorchBuild> builds = new ArrayList<>();
    for (TsvRow row : TsvRow.all("builds")) {
      Layout layout = Layout.valueOf(row.cell(0).toUpperCase(Locale.ROOT));
      Set<GfxTarget> targets =
          layout == Layout.AMD
              ? amds
              : Set.copyOf(row.list(7).stream().map(GfxTarget::of).toList());
      VersionRange pythons =
          row.optional(5) == null ? null : new VersionRange(row.version(5), row.version(6));
      Version glibc = Version.of("2.28");
      if (layout == Layout.BUNDLED) {
        TorchRelease series = TorchRelease.of(row.version(1)).orElseThrow();
        targets = series.targets();
        pythons = new VersionRange(series.oldestPython(), series.newestPython());
        glibc = series.glibc();
      }
      for (String rocm : row.list(4)) {
        builds.add(
            new TorchBuild(
                layout,
                row.version(1),
                Version.of(rocm),
                versions(row, rocm),
                targets,
                pythons,
                glibc));
      }
    }
    return List.copyOf(builds);
  }

  private static Map<String, String> versions(TsvRow row, String rocm) {
    List<String> names = List.of("torch", "torchvision", "torchaudio");
    Map<String, String> versions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      if (row.optional(i + 1) != null) {
        versions.put(names.get(i), row.cell(i + 1) + "+rocm" + rocm);
      }
    }
    return Map.copyOf(versions);
  }
}
