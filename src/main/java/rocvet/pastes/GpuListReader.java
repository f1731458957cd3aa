package rocvet.pastes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.pastes.GpuSighting.Witness;

/** Reads the lists of GPUs that rocminfo, rocm-smi, amd-smi and lspci print. */
final class GpuListReader {
  private static final int MOST = 64;

  /** rocminfo has a Name for each CPU, NPU and instruction set too. */
  private static final Pattern AGENT = Pattern.compile("^Name ?: ?gfx");

  private static final Pattern NEXT_AGENT = Pattern.compile("^Agent \\d|^Name ?: ?(?!amdgcn)");

  /** llama.cpp's and whisper.cpp's list. */
  private static final Pattern GGML = Pattern.compile("^Device \\d+: .*(?:Radeon|Instinct).*, ");

  /** rocm-smi: its first screen, where that has ids, and --showhw, whose older ids have no 0x. */
  private static final Pattern ROW =
      Pattern.compile(
          "^(\\d{1,2}) \\d{1,3} 0x([0-9a-f]{4})(?:,| \\d)"
              + "|^(\\d{1,2}) ([0-9a-f]{4}) (?:N/A|ENABLED|DISABLED) ");

  /** The start of a GPU's fields in rocm-smi's and amd-smi's long forms, and in their JSON. */
  private static final Pattern INDEX =
      Pattern.compile("^GPU\\[(\\d+)\\]|^GPU: (\\d+)$|\"card(\\d+)\"|\"gpu\": ?(\\d+)");

  private static final Pattern FIELD =
      Pattern.compile(
          "(?i)(?:^|: |\")(Card Series|Device Name|MARKET_NAME|Device[ _]ID|GPU ID|Card Model"
              + "|GFX Version|TARGET_GRAPHICS_VERSION)\"? ?: ?(.+)");

  /** A row of amd-smi's first screen, where a long name loses its start. */
  private static final Pattern BUS_ROW =
      Pattern.compile("^(\\p{XDigit}{4}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\d) (.*)(?:%|N/A)");

  private static final Pattern LSPCI =
      Pattern.compile(
          "(\\S+) (?:VGA compatible controller|Display controller|Processing accelerators)"
              + ".*\\[AMD/ATI\\] (.*)");
  private static final Pattern LSPCI_ID =
      Pattern.compile("(?:\\[1002:|Device )(\\p{XDigit}{4})\\b");

  private GpuListReader() {}

  /** The runtime's list. It starts at a GPU's name, so that a part or a grep of it will do. */
  static List<GpuSighting> ofRuntime(PastedText text) {
    List<GpuSighting> gpus = new ArrayList<>();
    boolean open = false;
    for (Line line : text.mentioning("name", "agent ", "chip id", "device ").toList()) {
      if ((line.has(AGENT) || line.has(GGML)) && gpus.size() < MOST) {
        gpus.add(GpuSighting.named(Witness.RUNTIME, line, line.text()).withTarget(line.text()));
        open = line.has(AGENT);
      } else if (line.has(NEXT_AGENT)) {
        open = false;
      } else if (open && line.text().startsWith("Marketing Name")) {
        // After a grep, this may be the name of the next agent, whose own line was not wanted.
        boolean own = gpus.getLast().name().equals(GpuSighting.UNNAMED) && !line.mentions("ryzen");
        gpus.add(own ? gpus.removeLast().withName(line.text()) : gpus.removeLast());
      } else if (open && line.text().startsWith("Chip ID")) {
        gpus.add(gpus.removeLast().withId(line.text()));
      }
    }
    return gpus.stream().filter(gpu -> gpu.target().isPresent()).toList();
  }

  /** The kernel's list, from the tool that says most. */
  static List<GpuSighting> ofKernel(PastedText text) {
    Map<String, GpuSighting> byIndex = new LinkedHashMap<>();
    Map<String, GpuSighting> byBus = new LinkedHashMap<>();
    String index = null;
    for (Line line : text.lines()) {
      if (byIndex.size() + byBus.size() >= MOST) {
        break;
      }
      GpuSighting blank = new GpuSighting(Witness.KERNEL, line, GpuSighting.UNNAMED, null, null);
      if (Character.isDigit(line.text().charAt(0))) {
        line.find(ROW).ifPresent(row -> byIndex.putIfAbsent(first(row), ofRow(blank, row)));
      }
      if (line.mentions(":00.", "[amd/ati]")) {
        readBus(blank, byBus);
      }
      if (line.mentions("gpu", "card", "device", "market_name", "target_", "gfx version")) {
        index = line.find(INDEX).map(GpuListReader::first).orElse(index);
        MatchResult field = line.find(FIELD).orElse(null);
        // Other programs print a device's name too, and only amd-smi has these in capitals.
        boolean own = index != null || line.mentions("market_name", "target_graphics_version");
        if (field != null && own && !line.mentions("nvidia", "intel")) {
          String key = index == null ? "0" : index;
          byIndex.put(key, withField(byIndex.getOrDefault(key, blank), field));
        }
      }
    }
    List<GpuSighting> indexed =
        byIndex.values().stream().filter(gpu -> gpu.target().isPresent()).toList();
    return indexed.isEmpty() ? List.copyOf(byBus.values()) : indexed;
  }

  private static GpuSighting ofRow(GpuSighting blank, MatchResult row) {
    return blank
        .withId("0x" + (row.group(2) == null ? row.group(4) : row.group(2)))
        .withTarget(mended(blank.line().text()));
  }

  private static GpuSighting withField(GpuSighting gpu, MatchResult field) {
    String value = field.group(2);
    // Where it is spelled so, the model is the board maker's id, which may equal another chip's.
    if (field.group(1).equals("Card model")) {
      return gpu.withName(value);
    }
    return gpu.withId(value).withName(value).withTarget(mended(value));
  }

  private static void readBus(GpuSighting blank, Map<String, GpuSighting> byBus) {
    Line line = blank.line();
    line.find(LSPCI)
        .ifPresent(
            card ->
                byBus.putIfAbsent(
                    card.group(1).replaceFirst("^0000:", ""),
                    blank.withId("0x" + line.value(LSPCI_ID).orElse("")).withName(card.group(2))));
    line.find(BUS_ROW)
        .filter(_ -> line.mentions("adeon", "instinct"))
        .ifPresent(
            row -> byBus.putIfAbsent(row.group(1).substring(5), blank.withName(row.group(2))));
  }

  /** Some releases of rocm-smi write KFD's number in decimal: gfx11002 and gfx9010. */
  private static String mended(String text) {
    return text.replaceFirst("gfx9010\\b", "gfx90a")
        .replaceFirst("gfx9012\\b", "gfx90c")
        .replaceFirst("gfx(1[0-2])00(\\d)\\b", "gfx$10$2")
        .replaceFirst("gfx900(\\d)\\b", "gfx90$1");
  }

  private static String first(MatchResult match) {
    int group = 1;
    while (match.group(group) == null) {
      group++;
    }
    return match.group(group);
  }
}
