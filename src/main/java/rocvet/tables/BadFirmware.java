package rocvet.tables;

import java.util.Optional;
import rocvet.facts.GfxTarget;

/** A scheduler firmware that is documented to hang: its linux-firmware release, and good ones. */
public record BadFirmware(String release, String good) {
  private static final String TABLE = TsvRow.text("firmware");

  /** The low twelve bits of the version that sysfs shows are the firmware's own. */
  public static Optional<BadFirmware> of(GfxTarget target, long mes) {
    return TsvRow.find(TABLE, target + "\t" + Long.toHexString(mes & 0xfff))
        .map(row -> new BadFirmware(row.cell(2), row.cell(3)));
  }
}
