package rocvet.pastes;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;

/**
 * The variables that a text shows being set. Those that hide GPUs are left out, since their numbers
 * mean nothing without the whole list of GPUs.
 */
final class PastedVariables {
  private static final Pattern SETTING =
      Pattern.compile(
          "(?<![\\w-])(HSA_OVERRIDE_GFX_VERSION|PYTORCH_(?:CUDA_|HIP_)?ALLOC_CONF|VLLM_ROCM_USE_AITER\\w{0,20}"
              + "|TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL|PYTORCH_TUNABLEOP_ENABLED)(?:=|['\"]\\]"
              + " ?= ?|: )['\"]?(\\w(?:[\\w:.,]{0,100}\\w)?)");

  /** A setting that was tried, advised or taken out again is not known to have been in force. */
  private static final Pattern DOUBTED =
      Pattern.compile(
          "(?i)^#"
              + " ?(?:export|HSA)|\\b(?:tr(?:y|ied|ying)|without|unset|remov\\w+|consider|please|should"
              + "|could|might|you|if|also|workaround|suggest\\w*|even)\\b");

  private PastedVariables() {}

  static Map<String, String> in(PastedText text, List<GpuSighting> gpus) {
    Map<String, String> values = new TreeMap<>();
    Set<String> unsure = new HashSet<>();
    for (Line line : text.mentioning("hsa_override", "torch_", "vllm_rocm").toList()) {
      for (Matcher set = SETTING.matcher(line.text()); set.find() && values.size() < 32; ) {
        String before = values.put(set.group(1), set.group(2));
        if (isDoubted(line.text(), set) || (before != null && !before.equals(set.group(2)))) {
          unsure.add(set.group(1));
        }
      }
    }
    values.keySet().removeAll(unsure);
    // A value with no digit is a word such as None, and one that ends the text may be cut short.
    String override = values.getOrDefault(Variables.OVERRIDE, "");
    if (!override.matches("\\d+\\.\\d+\\.\\d+")
        && (!override.matches("(gfx)?\\d[\\w.]*")
            || text.lines().isEmpty()
            || text.lines().getLast().text().endsWith(override))) {
      values.remove(Variables.OVERRIDE);
    }
    gpus.stream().findFirst().ifPresent(gpu -> correct(values, gpu));
    return values;
  }

  private static boolean isDoubted(String line, Matcher set) {
    int end = line.indexOf(". ", set.end());
    int start = line.lastIndexOf(". ", set.start()) + 1;
    return DOUBTED.matcher(line).region(start, end < 0 ? line.length() : end).find();
  }

  /** The target that the runtime gave a GPU tells what was in force, whatever else is said. */
  private static void correct(Map<String, String> values, GpuSighting gpu) {
    GfxTarget shown = gpu.shown();
    if (shown == null) {
      return;
    }
    GfxTarget real = gpu.real();
    // The first MI300s called themselves gfx940 and gfx941.
    boolean posing = real != null && !real.equals(shown) && !shown.toString().startsWith("gfx94");
    if (posing) {
      values.put(Variables.OVERRIDE, shown.dotted());
    } else if (gpu.witness() == GpuSighting.Witness.TORCH
        && !shown.dotted().equals(values.get(Variables.OVERRIDE))) {
      values.remove(Variables.OVERRIDE);
    }
  }
}
