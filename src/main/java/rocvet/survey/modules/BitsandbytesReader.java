package rocvet.survey.modules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.NativeCode;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.tables.LibraryNames;

/** Picks the library that bitsandbytes would, by the rules of the release that is installed. */
final class BitsandbytesReader {
  private static final String START = "libbitsandbytes_rocm";

  private BitsandbytesReader() {}

  /** Null unless torch is a ROCm build. */
  static NativeCode.@Nullable Bitsandbytes read(
      Host host, TorchProcess process, PackageFiles found) {
    Version hip = process.hip().map(Version::series).orElse(null);
    if (hip == null) {
      return null;
    }
    String chooser = host.value(found.top().resolve("cextension.py")).orElse("");
    List<String> shipped =
        found.files().stream()
            .map(LibraryNames::of)
            .filter(name -> name.startsWith(START))
            .toList();
    String override =
        host.variable("BNB_ROCM_VERSION")
            .filter(value -> chooser.contains("BNB_ROCM_VERSION") && value.matches("\\w{1,20}"))
            .orElse(null);
    // Some releases add the two numbers up, and so take ROCm 7.14 for 8.4.
    boolean adds =
        host.value(found.top().resolve("cuda_specs.py")).orElse("").contains("major * 10");
    String number = adds ? "" + (hip.part(0) * 10 + hip.part(1)) : "" + hip.part(0) + hip.part(1);
    String exact = START + (override == null ? number : override);
    Optional<String> chosen =
        Stream.of(exact + ".so", exact + "_nohipblaslt.so").filter(shipped::contains).findFirst();
    if (chosen.isEmpty() && override == null && chooser.contains("_find_cuda_libs")) {
      chosen = nearest(shipped, hip);
    }
    return new NativeCode.Bitsandbytes(
        found.top().resolve(chosen.orElse(exact + ".so")), chosen.isPresent(), override, shipped);
  }

  /** Within the major version: the highest that is not newer, or else the lowest. */
  private static Optional<String> nearest(List<String> shipped, Version hip) {
    TreeMap<Integer, String> byMinor = new TreeMap<>();
    Pattern sameMajor = Pattern.compile(START + hip.part(0) + "([0-9]{1,2})\\.so");
    for (String name : shipped) {
      Matcher match = sameMajor.matcher(name);
      if (match.matches()) {
        byMinor.put(Integer.valueOf(match.group(1)), name);
      }
    }
    return Optional.ofNullable(byMinor.floorEntry(hip.part(1)))
        .or(() -> Optional.ofNullable(byMinor.firstEntry()))
        .map(Map.Entry::getValue);
  }
}
