package rocvet.shell.eval;

/** Something that a script does and that could not be followed, and why not. */
public record Doubt(String what, String why, Place place) {}
