package rocvet.commands.scan.rules;

import java.nio.file.Path;
import rocvet.findings.Finding;

/**
 * A finding at a place in the source.
 *
 * @param file relative to the scanned folder; its own name if one file was scanned
 * @param line counted from 1
 */
public record Hit(Finding finding, Path file, int line) {}
