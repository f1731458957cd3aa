package rocvet.testing;

/** The GPUs that test machines are built from. */
public enum Card {
  HD_7870(0x6818, 0, 2),
  RX_580(0x67df, 80003, 8),
  RADEON_VII(0x66af, 90006, 16),
  MI210(0x740f, 90010, 64),
  MI300X(0x74a1, 90402, 192),
  RX_5700_XT(0x731f, 100100, 8),
  RX_6900_XT(0x73bf, 0xc0, 100300, 16),
  RX_6700_XT(0x73df, 0xc1, 100301, 12),
  RX_7900_XTX(0x744c, 0xc8, 110000, 24),
  RX_7800_XT(0x747e, 0xc8, 110001, 16),
  RX_7600(0x7480, 0xcf, 110002, 8),
  RX_9070_XT(0x7550, 0xc0, 120001, 16),
  RENOIR_IGPU(0x1636, 90012, 16),
  RAPHAEL_IGPU(0x164e, 100306, 16),
  RADEON_780M(0x15bf, 110003, 16),
  STEAM_DECK(0x163f, 100303, 16),
  STRIX_HALO(0x1586, 110501, 16);

  final int device;

  /** It tells apart the products that share a device id; null for a card that shows none. */
  final Integer revision;

  final int targetVersion;
  final long bytes;

  Card(int device, int targetVersion, int gibibytes) {
    this(device, null, targetVersion, gibibytes);
  }

  Card(int device, Integer revision, int targetVersion, int gibibytes) {
    this.device = device;
    this.revision = revision;
    this.targetVersion = targetVersion;
    this.bytes = (long) gibibytes << 30;
  }
}
