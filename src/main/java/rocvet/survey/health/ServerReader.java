package rocvet.survey.health;

import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;

/** Reads what kind of computer the cards are in. */
final class ServerReader {
  private static final Path DMI = Path.of("/sys/class/dmi/id");

  /** The processor's flag "hypervisor", as the kernel numbers it in the processor's modalias. */
  private static final String HYPERVISOR = ",009F";

  private static final Pattern VIRTUAL =
      Pattern.compile("qemu|kvm|vmware|virtual|\\bxen\\b|openstack|standard pc|compute engine");

  /** What makers leave in the field, or give to all their models. */
  private static final Pattern NO_MODEL =
      Pattern.compile(
          "to be filled.*|default string|(system )?product( name)?|system name|super server|not"
              + " (specified|applicable|available|defined)|none|unknown|n/a|empty|o\\.?e\\.?m\\.?|[0-9"
              + " .-]*");

  private final Host host;
  private final String product;

  ServerReader(Host host) {
    this.host = host;
    product = dmi("product_name");
  }

  boolean isVirtual() {
    return host.value(Path.of("/sys/devices/system/cpu/modalias")).orElse("").contains(HYPERVISOR)
        || host.value(Path.of("/sys/hypervisor/type")).isPresent()
        || VIRTUAL.matcher((dmi("sys_vendor") + " " + product).toLowerCase(Locale.ROOT)).find();
  }

  @Nullable String model() {
    return product.matches("[ -~]{1,80}")
            && !NO_MODEL.matcher(product.toLowerCase(Locale.ROOT)).matches()
        ? product
        : null;
  }

  private String dmi(String name) {
    return host.value(DMI.resolve(name))
        .or(() -> host.value(Path.of("/sys/devices/virtual/dmi/id", name)))
        .orElse("");
  }
}
