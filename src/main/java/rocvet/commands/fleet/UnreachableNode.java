package rocvet.commands.fleet;

/** A node that gave no snapshot. */
public record UnreachableNode(String node, String reason) {}
