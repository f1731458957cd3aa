package rocvet.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Variables;
import rocvet.facts.Version;

/**
 * What one visibility variable picks from the GPUs that reach it.
 *
 * @param offered how many GPUs reach it
 * @param picked their places, in the new order
 * @param stoppedAt the entry at which the runtime stopped reading; null if it read them all
 * @param fatal whether that entry makes the runtime fail altogether
 */
public record MaskSelection(
    String variable,
    String value,
    int offered,
    List<Integer> picked,
    @Nullable String stoppedAt,
    boolean fatal) {

  private static final Pattern C_NUMBER =
      Pattern.compile("\\+?(0[xX][0-9a-fA-F]{1,7}|0[0-7]{0,9}|[1-9][0-9]{0,8})|-0");
  private static final Pattern DECIMAL = Pattern.compile("0|[1-9][0-9]{0,8}");

  /** Mirrors ROCr's amd_filter_device.cpp. */
  static Optional<MaskSelection> byRocr(Variables variables, List<String> uuids) {
    String name = Variables.ROCR_VISIBLE;
    return variables.get(name).map(value -> rocr(name, value, uuids));
  }

  /** Mirrors HIP's rocdevice.cpp, which takes one variable and never combines the two. */
  static Optional<MaskSelection> byHip(
      Variables variables, List<String> uuids, Optional<Version> runtime) {
    boolean knowsUuids = runtime.map(release -> release.atLeast(6, 2)).orElse(true);
    for (String name : List.of(Variables.HIP_VISIBLE, Variables.CUDA_VISIBLE)) {
      Optional<String> value = variables.get(name).filter(text -> !text.equals("\"\""));
      if (value.isPresent()) {
        return Optional.of(hip(name, value.get(), uuids, knowsUuids));
      }
    }
    return Optional.empty();
  }

  private static MaskSelection rocr(String name, String value, List<String> uuids) {
    List<Integer> picked = new ArrayList<>();
    for (String entry : entries(value)) {
      if (picked.size() == uuids.size()) {
        break;
      }
      int place = rocrPlace(entry.strip(), uuids);
      if (place < 0 || place >= uuids.size() || picked.contains(place)) {
        return new MaskSelection(name, value, uuids.size(), picked, entry, entry.isBlank());
      }
      picked.add(place);
    }
    return new MaskSelection(name, value, uuids.size(), picked, null, false);
  }

  private static int rocrPlace(String entry, List<String> uuids) {
    if (C_NUMBER.matcher(entry).matches()) {
      return Integer.decode(entry);
    }
    List<Integer> matches = new ArrayList<>();
    for (int i = 0; i < uuids.size() && entry.length() >= 5; i++) {
      String uuid = uuids.get(i);
      if (!uuid.equals("GPU-XX") && uuid.regionMatches(true, 0, entry, 0, entry.length())) {
        matches.add(i);
      }
    }
    return matches.size() == 1 ? matches.getFirst() : -1;
  }

  private static MaskSelection hip(
      String name, String value, List<String> uuids, boolean knowsUuids) {
    boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
    List<Integer> picked = new ArrayList<>();
    for (String entry : entries(quoted ? value.substring(1, value.length() - 1) : value)) {
      int place = DECIMAL.matcher(entry).matches() ? Integer.parseInt(entry) : -1;
      for (int i = uuids.size() - 1; i >= 0 && knowsUuids && entry.contains("GPU-"); i--) {
        place = uuids.get(i).contains(entry) ? i : place;
      }
      if (place < 0 || place >= uuids.size()) {
        return new MaskSelection(name, value, uuids.size(), picked, entry, false);
      }
      if (!picked.contains(place)) {
        picked.add(place);
      }
    }
    return new MaskSelection(name, value, uuids.size(), picked, null, false);
  }

  /** A trailing comma is harmless to both. */
  private static List<String> entries(String value) {
    List<String> entries = List.of(value.split(",", -1));
    return entries.getLast().isEmpty() ? entries.subList(0, entries.size() - 1) : entries;
  }
}
