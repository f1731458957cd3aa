package rocvet.survey.rocm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.KernelFiles;
import rocvet.facts.RocmStack;
import rocvet.facts.TargetId;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;

/** Finds the kernels that rocBLAS, hipBLASLt and AOTriton keep in files, as each of them does. */
record KernelFolders(
    Host host, Gaps gaps, Map<String, RocmStack.Library> libraries, Path torchLib) {
  @Nullable KernelFiles rocblas() {
    return tensile(
        "rocBLAS",
        "ROCBLAS_TENSILE_LIBPATH",
        List.of(
            "../../Tensile/library",
            "../Tensile/library",
            "library",
            "../rocblas/library",
            "rocblas/library"));
  }

  @Nullable KernelFiles hipblaslt() {
    return tensile(
        "hipBLASLt",
        "HIPBLASLT_TENSILE_LIBPATH",
        List.of("../Tensile/library", "library", "../hipblaslt/library", "hipblaslt/library"));
  }

  @Nullable KernelFiles aotriton() {
    Path images = beside("libaotriton_v2").orElse(torchLib).resolve("aotriton.images");
    // The tool that splits AMD's wheels removes the folder once it has moved every image out.
    if (!host.isDirectory(images)
        && !(host.isAbsent(images)
            && beside("libaotriton_v2").isPresent()
            && host.exists(torchLib.resolveSibling(".kpack")))) {
      return null;
    }
    List<TargetId> targets =
        host.children(images, name -> name.startsWith("amd-gfx")).stream()
            .map(
                folder ->
                    new TargetId(String.valueOf(folder.getFileName()).substring("amd-".length())))
            .toList();
    return new KernelFiles(new KernelFiles.Folder(images, targets), null, null);
  }

  private Optional<Path> beside(String stem) {
    return Optional.ofNullable(libraries.get(stem)).map(library -> library.path().getParent());
  }

  private @Nullable KernelFiles tensile(String name, String variable, List<String> places) {
    String stem = "lib" + name.toLowerCase(Locale.ROOT);
    Optional<Path> base = beside(stem);
    Path usual = base.orElse(torchLib).resolve(places.getLast());
    if (base.isEmpty() && !host.exists(usual)) {
      return null;
    }
    // Debian and Spack put a version between the two: rocblas/4.4.0/library.
    Path folder =
        Stream.concat(
                places.stream().map(base.orElse(torchLib)::resolve),
                host.children(usual.resolveSibling("."), _ -> true).stream()
                    .map(child -> child.resolve("library")))
            .filter(host::isDirectory)
            .map(Path::normalize)
            .findFirst()
            .orElse(usual);
    KernelFiles.Folder own = list(name, folder);
    if (own == null) {
      return null;
    }
    KernelFiles.Folder redirected =
        "".equals(host.variables().get(variable))
            ? new KernelFiles.Folder(Path.of(""), List.of())
            : host.variable(variable).map(path -> list(name, host.absolute(path))).orElse(null);
    return new KernelFiles(own, variable, redirected);
  }

  private KernelFiles.@Nullable Folder list(String name, Path folder) {
    try {
      return TensileFolder.read(host, folder);
    } catch (IOException e) {
      gaps.minor(name + "'s kernels", e, folder);
      return null;
    }
  }
}
