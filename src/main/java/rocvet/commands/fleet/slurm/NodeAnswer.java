package rocvet.commands.fleet.slurm;

/** What came of asking one node. */
public sealed interface NodeAnswer {
  String node();

  /** What rocvet printed there, which should be a snapshot. */
  @SuppressWarnings("ArrayRecordComponent") // It is parsed once and dropped, never compared.
  record Printed(String node, byte[] output) implements NodeAnswer {}

  /** The node gave no snapshot. */
  record None(String node, String reason) implements NodeAnswer {}
}
