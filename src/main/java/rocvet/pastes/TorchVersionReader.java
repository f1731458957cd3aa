package rocvet.pastes;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonPackage;
import rocvet.facts.Torch.Backend;
import rocvet.pastes.PackageListReader.Listed;

/** Finds the torch that ran: a program's word comes before a list's, and that before a person's. */
final class TorchVersionReader {
  private static final String VERSION =
      "([12]\\.\\d{1,2}\\.\\d(?:\\.?\\w{1,20}){0,2}(?:\\+\\w{1,30}(?:\\.\\w{1,45}){0,6})?)";

  /**
   * collect_env, ComfyUI, Forge, transformers, Unsloth, SD.Next, A1111's footer, a build's echo.
   */
  private static final Pattern PRINTED =
      Pattern.compile(
          "(?i)(?<![\\w-])(?:(?:py)?torch(?:[ _]version(?: \\([\\w ]+\\?\\))?|\\.__version__)?\"?"
              + " ?(?::|=(?!=))|Torch: torch==?|\\byou have(?: torch)?(?="
              + " [12]\\.\\d+\\.\\d\\S*\\+)) ?['\"]?v?"
              + VERSION);

  private static final Pattern SPOKEN =
      Pattern.compile(
          "(?i)(?<![\\w/-])(?:py)?torch(?: version)?(?: is| of|==|-)? ?[('\"]?v?" + VERSION);

  /** What a shell prints for torch.__version__, or a form's field holds. */
  private static final Pattern ALONE = Pattern.compile("^['\"]?" + VERSION + "(?:['\" ]|$)");

  private static final Pattern NOT_INSTALLED =
      Pattern.compile(
          "(?i)install(?!ed)|uninstalled|requires|requirement|built for|with"
              + " CUDA|\\.whl|collecting|download|cached|depends on|^- \\["
              + " \\]|\\b(?:works?|worked|working) (?:fine|well|with)");

  private static final Pattern HIP =
      Pattern.compile(
          "(?:ROCM used to build PyTorch|torch\\.version\\.hip|ROCm Toolkit) ?[:=]"
              + " ?(\\d+\\.\\d[\\d.]*)");
  private static final Pattern CUDA =
      Pattern.compile("CUDA used to build PyTorch ?: ?(\\d[\\d.]*)");
  private static final Pattern NO_CUDA =
      Pattern.compile("CUDA used to build PyTorch ?: ?(?:None|Could not collect)");
  private static final Pattern NO_HIP = Pattern.compile("ROCM used to build PyTorch ?: ?N/A");
  private static final Pattern AVAILABLE =
      Pattern.compile("(?i)(?:CUDA available|cuda\\.is_available\\(\\))\\W{1,4}(True|False)");
  private static final Pattern ARCH_LIST = Pattern.compile("\\['gfx[^\\]]*\\]");

  private final PastedText text;
  private final Map<String, Listed> packages;

  private record Found(Line line, String version) {
    boolean showsBuild() {
      return version.contains("+");
    }
  }

  TorchVersionReader(PastedText text, Map<String, Listed> packages) {
    this.text = text;
    this.packages = packages;
  }

  Optional<PastedTorch> read() {
    List<Found> printed = all(PRINTED).toList();
    Optional<Found> listed =
        Optional.ofNullable(packages.get("torch")).map(own -> new Found(own.line(), own.version()));
    // collect_env says what its torch was built with, even where the version does not.
    Optional<Found> collected =
        printed.stream().filter(found -> follows(found.line(), "is debug build")).findFirst();
    return collected
        .or(
            () ->
                Stream.of(printed.stream(), listed.stream(), spoken().stream())
                    .flatMap(some -> some)
                    .min(Comparator.comparing(found -> !found.showsBuild())))
        .map(this::describe);
  }

  private Stream<Found> all(Pattern pattern) {
    return text.mentioning("torch")
        .filter(
            line ->
                line.mentions("(you have", "you have torch ", "is debug")
                    || !line.has(NOT_INSTALLED))
        .flatMap(
            line ->
                pattern
                    .matcher(line.text())
                    .results()
                    // What stands before "you have" is the torch that another package wants.
                    .filter(match -> match.start() >= line.lowerCase().indexOf("you have"))
                    .map(match -> new Found(line, match.group(1))));
  }

  /** People also name the versions that they have tried, so one counts only if it has no rival. */
  private Optional<Found> spoken() {
    Stream<Found> alone =
        text.mentioning("+rocm", "+cu", "+cpu")
            .flatMap(line -> line.value(ALONE).map(version -> new Found(line, version)).stream());
    List<Found> all = Stream.concat(all(SPOKEN), alone).toList();
    List<Found> built = all.stream().filter(Found::showsBuild).toList();
    List<Found> best = built.isEmpty() ? all : built;
    return best.stream().map(Found::version).distinct().count() == 1
        ? Optional.of(best.getFirst())
        : Optional.empty();
  }

  private boolean follows(Line line, String words) {
    return text.mentioning(words)
        .limit(8)
        .anyMatch(next -> next.number() >= line.number() && next.number() <= line.number() + 2);
  }

  private PastedTorch describe(Found found) {
    String local = PythonPackage.localPart(found.version());
    Optional<String> hip =
        text.mentioning("rocm", ".hip").flatMap(line -> line.value(HIP).stream()).findFirst();
    Optional<String> cuda = text.value("cuda used", CUDA);
    Backend backend;
    if (local.startsWith("rocm")) {
      backend = Backend.ROCM;
    } else if (local.matches("cu\\d{2,3}")) {
      backend = Backend.CUDA;
      cuda = cuda.or(() -> Optional.of(local.substring(2).replaceFirst("\\d$", ".$0")));
    } else if (local.startsWith("cpu")) {
      backend = Backend.CPU;
    } else if (hip.isPresent() || cuda.isPresent()) {
      backend = hip.isPresent() ? Backend.ROCM : Backend.CUDA;
    } else {
      backend = local.startsWith("xpu") ? null : implied(found);
    }
    Boolean seesGpu =
        text.mentioning("available")
            .flatMap(line -> line.value(AVAILABLE).stream())
            .findFirst()
            .map(Boolean::valueOf)
            .orElse(null);
    String toolkit = (backend == Backend.ROCM ? hip : cuda).orElse(null);
    return new PastedTorch(found.line(), found.version(), backend, toolkit, seesGpu, archList());
  }

  /** PyPI's and conda's versions do not name their build. */
  private @Nullable Backend implied(Found found) {
    if (text.has(NO_CUDA, "cuda used") && text.has(NO_HIP, "rocm used")) {
      return Backend.CPU;
    }
    if (text.mentioning("amd arch: gfx", "rocm version: (").findAny().isPresent()) {
      return Backend.ROCM;
    }
    Listed torch = packages.get("torch");
    if (torch == null || found.showsBuild() || !torch.version().equals(found.version())) {
      return null;
    }
    if (torch.build().contains("rocm")) {
      return Backend.ROCM;
    }
    if (torch.build().contains("cuda") || torch.build().contains("cpu")) {
      return torch.build().contains("cuda") ? Backend.CUDA : Backend.CPU;
    }
    // PyPI's wheel brings these. Triton is listed after torch, so that torch's line is whole.
    boolean pypi =
        packages.containsKey("triton")
            && packages.keySet().stream().anyMatch(name -> name.startsWith("nvidia-cudnn"))
            && packages.entrySet().stream()
                .noneMatch(each -> (each.getKey() + each.getValue().version()).contains("rocm"));
    return pypi ? Backend.CUDA : null;
  }

  private List<GfxTarget> archList() {
    return text.mentioning("arch_list", "arch list", "archlist")
        .limit(8)
        .flatMap(
            call ->
                text.mentioning("['gfx")
                    .filter(
                        line ->
                            line.number() >= call.number() && line.number() <= call.number() + 1))
        .flatMap(line -> line.find(ARCH_LIST).stream())
        .findFirst()
        // A generic target serves a family, which a list of chips cannot tell.
        .filter(list -> !list.group().contains("generic") && !list.group().contains("spirv"))
        .map(list -> GpuNames.targetsIn(list.group()))
        .orElse(List.of());
  }
}
