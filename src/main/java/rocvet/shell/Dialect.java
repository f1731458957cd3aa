package rocvet.shell;

/** How much of the shell's syntax a file has. */
public enum Dialect {
  /** sh and bash. */
  SCRIPT,
  /** Commands whose quotes end with their line, as in a Makefile, a .env file, csh and fish. */
  LINES,
  /** Likewise, and a whole line of comment may stand within a continued line. */
  DOCKERFILE,
  /** Only the comments and quotes, as in YAML and TOML. */
  DATA
}
