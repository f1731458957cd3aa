package rocvet.tables;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;

/** What a PCI device id stands for. */
public record GpuProduct(String name, GfxTarget target, boolean integrated) {
  private static final String DEVICES = TsvRow.text("gpus");
  private static final String REVISIONS = TsvRow.text("gpu-revisions");
  private static final Map<String, Optional<GpuProduct>> PARSED = new ConcurrentHashMap<>();

  /** The revision, where it is known, tells apart the products that share an id. */
  public static Optional<GpuProduct> of(int device, @Nullable Long revision) {
    String id = HexFormat.of().toHexDigits((short) device);
    String key =
        id + "\t" + (revision == null ? "" : HexFormat.of().toHexDigits(revision.byteValue()));
    return PARSED.computeIfAbsent(key, _ -> read(id, key));
  }

  private static Optional<GpuProduct> read(String id, String withRevision) {
    Optional<String> exact = TsvRow.find(REVISIONS, withRevision).map(row -> row.cell(2));
    return TsvRow.find(DEVICES, id)
        .map(
            row ->
                new GpuProduct(exact.orElse(row.cell(3)), GfxTarget.of(row.cell(1)), row.yes(2)));
  }

  /** The targets of the products of a line, such as RX or Instinct, that have that model number. */
  public static List<GfxTarget> targetsOf(String line, String model) {
    Pattern name =
        Pattern.compile(
            "\\b" + Pattern.quote(line) + "\\b.*\\b" + Pattern.quote(model) + "(?![0-9])");
    return TsvRow.all("gpus").stream()
        .filter(row -> name.matcher(row.cell(3)).find())
        .map(row -> GfxTarget.of(row.cell(1)))
        .distinct()
        .toList();
  }
}
