package rocvet.commands.scan.syntax;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rocvet.text.Shebang;

/** The kinds of file that are read. */
public enum Language {
  PYTHON,
  /** Never lexed: its cells are in the other languages. */
  NOTEBOOK,
  /** C, C++, CUDA and HIP. */
  C,
  SHELL,
  MAKE,
  DOCKER,
  CMAKE,
  /** pip's requirements and constraints. */
  REQUIREMENTS,
  /** pyproject.toml, setup.cfg and their like. */
  MANIFEST,
  /** Conda environments and Compose files. */
  YAML,
  /** The configuration of hipify_torch. */
  HIPIFY_JSON;

  /** The language that a file's name tells, if any. */
  public static @Nullable Language of(String folder, String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    String extension = name.substring(name.lastIndexOf('.') + 1);
    boolean requirements =
        name.contains("requirements")
            || name.startsWith("constraints")
            || folder.endsWith("requirements/");
    return switch (name.contains(".") ? extension : "") {
      case "py" -> PYTHON;
      case "ipynb" -> NOTEBOOK;
      case "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "cu", "cuh", "hip", "inl" -> C;
      case "sh", "bash", "zsh", "sbatch", "slurm", "pbs", "env", "envrc" -> SHELL;
      case "sub", "job", "qsub", "bsub", "lsf", "sge" -> SHELL;
      case "mk" -> MAKE;
      case "cmake" -> CMAKE;
      case "dockerfile" -> DOCKER;
      case "txt", "in", "pip" -> requirements ? REQUIREMENTS : byName(name);
      case "yml", "yaml" -> isEnvironmentOrCompose(name) ? YAML : null;
      case "json" -> name.contains("hipify") ? HIPIFY_JSON : null;
      case "md", "rst", "html", "dockerignore" -> null;
      default -> byName(name);
    };
  }

  /** The language of a script, from its first bytes. */
  public static @Nullable Language ofScript(String start) {
    return Shebang.python(start).isPresent() ? PYTHON : Shebang.namesShell(start) ? SHELL : null;
  }

  /** Whether its statements are shell commands. */
  public boolean runsCommands() {
    return this == SHELL || this == MAKE || this == DOCKER;
  }

  private static boolean isEnvironmentOrCompose(String name) {
    return name.contains("env") || name.contains("conda") || name.contains("compose");
  }

  private static @Nullable Language byName(String name) {
    if (name.startsWith("dockerfile") || name.startsWith("containerfile")) {
      return DOCKER;
    }
    if (name.startsWith("makefile") || name.equals("gnumakefile")) {
      return MAKE;
    }
    return switch (name) {
      case "cmakelists.txt" -> CMAKE;
      case "pyproject.toml", "setup.cfg", "pipfile" -> MANIFEST;
      default -> name.endsWith(".cmake.in") ? CMAKE : null;
    };
  }
}
