package rocvet.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DynamicSection;
import rocvet.binary.DynamicTables;
import rocvet.binary.ElfFile;
import rocvet.host.Host;

/** One parsed file, shared by every process that is modelled and by every name that leads to it. */
final class SharedObject implements Candidate {
  private static final int ET_EXEC = 2;
  private static final int ET_DYN = 3;
  private static final int PT_INTERP = 3;
  private static final int PF_X = 1;

  private final DynamicSection dynamic;
  private final Symbols symbols;
  private final boolean program;
  private final boolean executableStack;
  private final @Nullable Path interpreter;
  private final @Nullable Path noexecMount;

  SharedObject(Host host, Path path, ElfFile elf, @Nullable Path noexecMount) throws IOException {
    if (elf.type() != ET_DYN && elf.type() != ET_EXEC) {
      throw new IOException("an ELF file, but neither a shared library nor a program");
    }
    elf.requireWhole();
    this.noexecMount = noexecMount;
    dynamic = DynamicSection.read(elf);
    symbols = new Symbols(host, path, DynamicTables.locate(elf, dynamic));
    program = elf.type() == ET_EXEC || dynamic.isProgram();
    Optional<ElfFile.Segment> stack = elf.segment(ElfFile.PT_GNU_STACK);
    // Without that header, x86-64 assumes the worst and later architectures do not.
    executableStack =
        stack.isPresent()
            ? (stack.get().flags() & PF_X) != 0
            : elf.machine() == Architecture.X86_64;
    Optional<ElfFile.Segment> named = elf.segment(PT_INTERP);
    interpreter = named.isEmpty() ? null : Path.of(elf.string(named.get().offset()));
  }

  DynamicSection dynamic() {
    return dynamic;
  }

  Symbols symbols() {
    return symbols;
  }

  boolean isProgram() {
    return program;
  }

  boolean needsExecutableStack() {
    return executableStack;
  }

  /** The mount that it lies on, if that is mounted noexec. */
  @Nullable Path noexecMount() {
    return noexecMount;
  }

  /** The ld.so that it names; a static program and most libraries name none. */
  @Nullable Path interpreter() {
    return interpreter;
  }

  /** Why the loader would not take it as a library; null if it would. */
  @Nullable String refusal(boolean byDlopen) {
    if (program) {
      return "a program, not a shared library";
    }
    if (dynamic.tags().isEmpty()) {
      return "it has no dynamic section";
    }
    return byDlopen && dynamic.refusesDlopen() ? "it was linked with -z nodlopen" : null;
  }
}
