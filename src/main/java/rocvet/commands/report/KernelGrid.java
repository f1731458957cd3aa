package rocvet.commands.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.KernelCoverage;
import rocvet.commands.check.GpuLines;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.DeviceCode;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.facts.KernelFiles;
import rocvet.facts.NativeCode;
import rocvet.facts.NativePackage;
import rocvet.facts.RocmStack;
import rocvet.facts.TargetId;
import rocvet.findings.Finding;
import rocvet.output.Html;
import rocvet.output.Mark;
import rocvet.runtime.CodeMatch;
import rocvet.runtime.Device;
import rocvet.text.Words;

/** A table of the GPUs against the libraries that have kernels for them. */
final class KernelGrid {
  static final String STYLES =
      """
      .grid { width: 100%; }
      .grid th, .grid td { border: 1px solid var(--line); }
      .grid thead div { font-weight: 400; }
      .grid td[data-has] { text-align: center; white-space: nowrap; background: var(--wash); }
      .grid td.bad { color: var(--page); background: var(--bad); font-weight: 700; }
      .grid td.bad .sign { color: inherit; }
      .grid td:last-child { min-width: 12rem; }
      """;

  /**
   * One row.
   *
   * @param targets null if they are not known
   * @param cause the one that says when its lack matters
   */
  private record Library(
      String name,
      @Nullable List<TargetId> targets,
      BiPredicate<Device, GfxTarget> serves,
      Catalog cause) {}

  private final Html html;
  private final Diagnosis diagnosis;
  private final Facts facts;

  private KernelGrid(Html html, Diagnosis diagnosis) {
    this.html = html;
    this.diagnosis = diagnosis;
    facts = diagnosis.facts();
  }

  static void write(Html html, Diagnosis diagnosis) {
    diagnosis.facts().stack().ifPresent(new KernelGrid(html, diagnosis)::write);
  }

  private void write(RocmStack stack) {
    Map<Object, List<Device>> columns = new LinkedHashMap<>();
    for (Device device : diagnosis.prediction().devices()) {
      Optional<Boolean> ecc = Optional.ofNullable(device.gpu().node()).map(Gpu.Node::sramEcc);
      columns
          .computeIfAbsent(
              List.of(device.gpu().name(), device.target(), device.fate(), ecc),
              _ -> new ArrayList<>())
          .add(device);
    }
    html.element("h2", "Is there GPU code for each GPU?");
    html.open("div", "class", "scroll").open("table", "class", "grid");
    html.open("thead").open("tr").element("th", "Library", "scope", "col");
    columns.values().forEach(this::heading);
    html.element("th", "Built for", "scope", "col").close("tr", "thead").open("tbody");
    libraries(stack).forEach(library -> row(library, columns.values()));
    html.close("tbody", "table", "div");
  }

  private void heading(List<Device> alike) {
    Device device = alike.getFirst();
    List<Integer> numbers =
        alike.stream().flatMap(each -> Stream.ofNullable(each.number())).toList();
    html.open("th", "scope", "col").text(numbers.isEmpty() ? "Assumed" : Words.gpus(numbers));
    if (!numbers.isEmpty()) {
      html.element("div", device.gpu().name());
    }
    String unseen = diagnosis.prediction().whyUnseen(device).map(why -> ", " + why).orElse("");
    html.element("div", GpuLines.target(device) + unseen, "class", "faint").close("th");
  }

  private void row(Library library, Collection<List<Device>> columns) {
    html.open("tr").element("th", library.name(), "scope", "row");
    for (List<Device> alike : columns) {
      Device device = alike.getFirst();
      GfxTarget target = device.target().orElse(null);
      boolean known = target != null && library.targets() != null;
      boolean has = target != null && known && library.serves().test(device, target);
      Mark mark = !known ? Mark.NEUTRAL : has ? Mark.GOOD : lack(library, device);
      String word = !known ? "unknown" : has ? "yes" : "no";
      html.open("td", "class", Html.tone(mark), "data-has", word);
      html.sign(mark).text(" " + word).close("td");
    }
    String builtFor =
        library.targets() == null
            ? "its files were not found"
            : library.targets().isEmpty() ? "nothing" : Words.list(library.targets());
    html.element("td", builtFor, "class", "faint").close("tr");
  }

  /** A lack is drawn as a fault only where a cause makes one of it, even one that is hidden. */
  private Mark lack(Library library, Device device) {
    // An integrated GPU that torch takes first has a cause of its own.
    boolean essential =
        library.cause() == Catalog.TORCH_KERNELS_MISSING
            || library.cause() == Catalog.ROCBLAS_KERNELS_MISSING;
    return (essential
            ? Stream.of(library.cause(), Catalog.IGPU_SELECTED)
            : Stream.of(library.cause()))
        .flatMap(cause -> Stream.ofNullable(diagnosis.outcomes().get(cause)))
        .flatMap(outcome -> outcome.findings().stream())
        .filter(
            finding ->
                device.number() == null
                    || finding.gpus().isEmpty()
                    || finding.gpus().contains(device.number()))
        .map(Finding::severity)
        .min(Comparator.naturalOrder())
        .map(Mark::of)
        .orElse(Mark.NEUTRAL);
  }

  private List<Library> libraries(RocmStack stack) {
    List<Library> libraries = new ArrayList<>();
    libraries.add(
        compiled(
            "PyTorch",
            stack.kernels() == null ? List.of() : List.of(stack.kernels()),
            Catalog.TORCH_KERNELS_MISSING));
    libraries.add(
        new Library(
            "rocBLAS (matrices)",
            targets(stack.rocblas()),
            (device, target) -> new KernelCoverage(facts, device, target).inRocblas(),
            Catalog.ROCBLAS_KERNELS_MISSING));
    libraries.add(
        new Library(
            "hipBLASLt (faster matrices)",
            targets(stack.hipblaslt()),
            (device, target) ->
                folder(stack.hipblaslt())
                    .filter(new KernelCoverage(facts, device, target)::isIn)
                    .isPresent(),
            Catalog.HIPBLASLT_KERNELS_MISSING));
    List<TargetId> images = targets(stack.aotriton());
    libraries.add(
        new Library(
            "AOTriton (faster attention)",
            images,
            (_, target) -> images != null && images.stream().anyMatch(id -> covers(id, target)),
            Catalog.FUSED_ATTENTION_UNAVAILABLE));
    NativeCode code = facts.python().nativeCode();
    for (NativePackage found : code == null ? List.<NativePackage>of() : code.packages()) {
      if (!found.isTorch() && !found.kernels().isEmpty()) {
        libraries.add(compiled(found.name(), found.kernels(), Catalog.EXTENSION_KERNELS_MISSING));
      }
    }
    return libraries;
  }

  private Library compiled(String name, List<DeviceCode> files, Catalog cause) {
    return new Library(
        name,
        files.isEmpty()
            ? null
            : files.stream().flatMap(file -> file.targets().stream()).distinct().sorted().toList(),
        (device, target) ->
            files.stream()
                .anyMatch(file -> new CodeMatch(facts, device, target).usableUnits(file) > 0),
        cause);
  }

  private Optional<KernelFiles.Folder> folder(@Nullable KernelFiles files) {
    return Optional.ofNullable(files).flatMap(found -> found.under(facts.variables()));
  }

  private @Nullable List<TargetId> targets(@Nullable KernelFiles files) {
    return folder(files).map(KernelFiles.Folder::targets).orElse(null);
  }

  /** AOTriton names a family with x for its last digit. */
  private static boolean covers(TargetId folder, GfxTarget target) {
    String name = target.toString();
    return folder.processor().equals(name)
        || folder.processor().equals(name.substring(0, name.length() - 1) + "x")
        || folder.processor().equals(name.substring(0, name.length() - 2) + "xx");
  }
}
