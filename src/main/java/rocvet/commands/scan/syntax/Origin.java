package rocvet.commands.scan.syntax;

import java.nio.file.Path;

/**
 * The names of one file.
 *
 * @param path from its project's folder, which is how rules know it
 * @param shown as the user is told
 * @param inRepository from the top of its repository, which is how a forge knows it
 */
public record Origin(String path, String shown, Path repository, String inRepository) {}
