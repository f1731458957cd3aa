/** The shell's syntax: one reader for launch scripts, start-up files and {@code scan}. */
package rocvet.shell;
