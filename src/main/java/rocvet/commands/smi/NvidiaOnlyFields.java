package rocvet.commands.smi;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Fields of nvidia-smi 595 for which amdgpu has no value. They are answered as a card that lacks
 * the feature answers them, since one unknown field fails a whole query.
 */
final class NvidiaOnlyFields {
  private record Family(String names, String unit) {}

  private static final List<Family> FAMILIES =
      List.of(
          new Family("utilization\\.(encoder|decoder|jpeg|ofa)", "%"),
          new Family("module\\.(enforced\\.)?power\\.[a-z_.]+", "W"),
          new Family("clocks\\.((current\\.)?video|(default_)?applications\\.[a-z]+)", "MHz"),
          new Family("protected_memory\\.(total|used|free)", "MiB"),
          new Family(
              "(clocks_(event|throttle)_reasons(_counters)?|ecc|retired_pages|remapped_rows|inforom"
                  + "|accounting|driver_model|gom|gpu_operation_mode|encoder\\.stats|dramEncryption"
                  + "|gsp|c2c|fabric|platform|vgpu_(driver|device)_capability)\\.[\\w.]+",
              ""),
          new Family(
              "pci\\.(base|sub)Class|pcie\\.link\\.gen\\.hostmax|display_attached|addressing_mode"
                  + "|gpu_recovery_action|temperature\\.gpu\\.tlimit|power\\.management"
                  + "|edpp_multiplier|mig\\.mode\\.pending|hostname",
              ""));

  private NvidiaOnlyFields() {}

  /** Empty if nvidia-smi has no such field either. */
  static Optional<String> heading(String name) {
    return FAMILIES.stream()
        .filter(
            family ->
                Pattern.compile(family.names(), Pattern.CASE_INSENSITIVE).matcher(name).matches())
        .findFirst()
        .map(family -> name + (family.unit().isEmpty() ? "" : " [" + family.unit() + "]"));
  }
}
