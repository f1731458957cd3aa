package rocvet.pastes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import rocvet.facts.GfxTarget;
import rocvet.pastes.GpuSighting.Witness;

/** Reads the GPUs that banners and people name. */
final class GpuMentionReader {
  private static final int MOST = 64;

  /** Where a program repeats what torch calls its device. */
  private static final Pattern DEVICE =
      Pattern.compile(
          "(?:GPU models and configuration ?:" // collect_env
              + "|(?:Device|Name) ?: cuda:\\d" // ComfyUI, Forge, Fooocus
              + "|_CudaDeviceProperties\\(name="
              + "|(?:Device|Torch detected): (?:device|gpu)=" // SD.Next
              + "|Torch detected GPU:" // SD.Next, kohya_ss
              + "|Using torch device:|GPU device = cuda" // InvokeAI
              + "|\\\\ /\\|(?= .*Num GPUs| GPU:))" // Unsloth
              + "(.{0,120}(?:AMD|Radeon|Instinct).*)");

  /** The target that the process ran under: ComfyUI's line, torch's property, rocBLAS's error. */
  private static final Pattern ARCH =
      Pattern.compile("(?:AMD arch|gcnArchName|for GPU arch)\\W{1,4}(gfx\\w+)");

  private static final Pattern OWN =
      Pattern.compile(
          "(?i)^\\W{0,6}(?:AMD |my )?(?:d?GPUs?|graphics(?: card)?|video"
              + " card|card|hardware|device)(?: ?(?:model|name|type|\\d|\\(s\\)))?"
              + " ?[:=-]|\\bmy\\b|\\bI(?:'m| am|'ve)? (?:have|got|own"
              + "|use|using|run|running|on|trying)\\b");
  private static final Pattern HEADING =
      Pattern.compile("(?i)^#* ?(?:AMD )?GPUs?(?: model| vendor)? ?:?$");

  /** Lists of what a build has or a product supports, and cards that are only wished for. */
  private static final Pattern NOT_THE_MACHINES =
      Pattern.compile(
          "(?i)offload-arch|_ARCH\\w*=|_TARGETS|TensileLibrary|Performing Test|^Model name"
              + "|^(?:Marketing )?Name ?[:=] ?AMD (?:Ryzen|Eng)|\\bCPU ?:|^- \\[ \\]|device-gfx"
              + "|\\b(?:buy|buying|friend|colleague|used to have)\\b");

  private static final Pattern RADEON =
      Pattern.compile("(?i)(?<![\\w./-])(?<!with )(?<!w/ )Radeon(?![\\w/-]|\\.\\w)|AMD Instinct");
  private static final Pattern MY_AMD =
      Pattern.compile(
          "(?i)(?:\\bmy|I have an?|I(?:'m| am) (?:using|on) an?) AMD (?:GPU|card|graphics)");

  private static final Pattern NVIDIA =
      Pattern.compile(
          "(?i)GeForce|Quadro\\b|\\b[RG]TX ?A?\\d{3,4}|\\bTesla"
              + " [A-Z]\\d|\\b(?:[AHV]100|[AH]800|H200)\\b|NVIDIA"
              + " (?:RTX|TITAN|[ABHLT]\\d|G[BH]\\d)|Nvidia driver version ?: \\d|NVIDIA-SMI \\d");

  private GpuMentionReader() {}

  /** The GPU that torch computed on, at the first start that the text shows. */
  static Optional<GpuSighting> torchsDevice(PastedText text) {
    Optional<GpuSighting> named =
        text.mentioning("amd", "radeon", "instinct")
            .flatMap(line -> line.value(DEVICE).map(name -> device(line, name)).stream())
            .findFirst();
    Optional<GpuSighting> arch =
        text.mentioning("gfx")
            .flatMap(line -> line.value(ARCH).map(name -> device(line, name)).stream())
            .filter(gpu -> gpu.shown() != null)
            .findFirst();
    return named
        .filter(gpu -> gpu.shown() != null)
        .or(() -> arch.map(gpu -> named.map(gpu::completedBy).orElse(gpu)))
        .or(() -> named);
  }

  /** Products come before bare targets, of which some are an override's. */
  static List<GpuSighting> inProse(PastedText text) {
    List<GpuSighting> products = new ArrayList<>();
    List<GpuSighting> targets = new ArrayList<>();
    List<GpuSighting> vague = new ArrayList<>();
    Line above = new Line(0, "");
    for (Line line : text.lines()) {
      boolean headed = above.mentions("gpu") && above.has(HEADING);
      above = line;
      if (products.size() + targets.size() + vague.size() >= MOST
          || !(headed
              || line.mentions(
                  "rx", "xt", "radeon", "amd", "gfx", "gpu", "mi1", "mi2", "mi3", "mi5", "mi6",
                  "0 gre", "0gre", "w7", "w6", "r9", "0s", "vega"))
          || line.has(NOT_THE_MACHINES)) {
        continue;
      }
      Witness witness = headed || line.has(OWN) ? Witness.REPORTER : Witness.MENTION;
      for (GpuNames.Product product : GpuNames.in(line.text())) {
        products.add(new GpuSighting(witness, line, product.name(), product.target(), null));
      }
      List<GfxTarget> named = GpuNames.targetsIn(line.text());
      if (named.size() == 1) {
        targets.add(new GpuSighting(witness, line, GpuSighting.UNNAMED, named.getFirst(), null));
      } else if ((line.has(RADEON) && !line.mentions("ryzen"))
          || line.has(MY_AMD)
          || (headed && line.lowerCase().startsWith("amd"))) {
        vague.add(new GpuSighting(witness, line, GpuSighting.UNNAMED, null, null));
      }
    }
    boolean known = products.stream().anyMatch(gpu -> gpu.real() != null);
    return known ? products : !targets.isEmpty() ? targets : products.isEmpty() ? vague : products;
  }

  static boolean namesNvidia(PastedText text) {
    return text.has(NVIDIA, "nvidia", "geforce", "quadro", "tx", "tesla", "100", "800", "h200");
  }

  private static GpuSighting device(Line line, String name) {
    // Where its lines were joined, collect_env's later fields follow on the same one.
    String own = name.replaceFirst("Nvidia driver.*|NoGCNArchName.*", "");
    return GpuSighting.named(Witness.TORCH, line, own).withTarget(own);
  }
}
