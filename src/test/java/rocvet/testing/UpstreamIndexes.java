package rocvet.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** What PyPI, pytorch.org and AMD publish, as stand-in wheels with upstream's requirements. */
public final class UpstreamIndexes {
  public static final String PYPI = "https://pypi.org/simple";
  public static final String PYTORCH = "https://download.pytorch.org/whl/rocm7.2";
  public static final String AMD = "https://stable.repo.amd.com/rocm/whl-next/";

  private final LocalIndexes indexes = new LocalIndexes();

  private UpstreamIndexes() throws IOException {}

  public static LocalIndexes publish() throws IOException {
    var upstream = new UpstreamIndexes();
    upstream.fill();
    return upstream.indexes;
  }

  private void fill() throws IOException {
    for (var index : List.of(PYPI, PYTORCH, AMD)) {
      indexes.add(index, "typing_extensions", "4.15.0", Tree.temporary());
      indexes.add(index, "Jinja2", "3.1.6", Tree.temporary(), "MarkupSafe>=2.0");
      indexes.add(index, "MarkupSafe", "3.0.2", Tree.temporary());
    }
    var cuda = Tree.temporary();
    Upstream.install(cuda, "", "2.14.1+cu130");
    cuda.write("torch-2.14.1.data/scripts/torchrun", "#!python\n# cuda\n");
    indexes.add(
        PYPI,
        "torch",
        "2.14.1",
        cuda,
        "triton==3.8.0",
        "typing_extensions",
        "nvidia-cudnn-cu13; platform_system == 'Linux'");
    indexes.add(PYPI, "nvidia-cudnn-cu13", "9.1", nvidia("cudnn"), "nvidia-cublas");
    indexes.add(PYPI, "nvidia-cublas", "13.1", nvidia("cublas"));
    indexes.add(PYPI, "triton", "3.8.0", triton("nvidia"));
    indexes.add(PYPI, "torchvision", "0.29.1", module("torchvision", "0.29.1+cu130"), "torch");
    indexes.add(PYPI, "torchaudio", "2.11.0", module("torchaudio", "2.11.0+cu130"));

    var bundled = Tree.temporary();
    Upstream.install(bundled, "", "2.14.1+rocm7.2");
    bundled.write("torch-2.14.1+rocm7.2.data/scripts/torchrun", "#!python\n# rocm\n");
    indexes.add(
        PYTORCH,
        "torch",
        "2.14.1+rocm7.2",
        bundled,
        "typing-extensions",
        "jinja2",
        "triton-rocm==3.8.0");
    indexes.add(PYTORCH, "triton-rocm", "3.8.0", triton("amd"));
    companion(PYTORCH, "torchvision", "0.29.1+rocm7.2", "torch>=2.14.0");
    companion(PYTORCH, "torchaudio", "2.11.0+rocm7.2");

    amd("2.14.0", "0.29.0a0", "2.11.0.3", "10.1.0");
    amd("2.15.0", "0.29.2", "2.11.1", "10.2.0");
  }

  private void amd(String torch, String vision, String audio, String rocm) throws IOException {
    var local = "+rocm" + rocm;
    var all = Tree.temporary();
    Upstream.install(all, "", torch + local, "gfx1103");
    var extra = "; extra == \"device-gfx1103\"";
    indexes.add(AMD, "amd-torch-device-gfx1103", torch + local, take(all, "torch/.kpack"));
    indexes.add(
        AMD, "amd-torch-device-gfx110x", torch + local, take(all, "torch/lib/aotriton.images"));
    indexes.add(
        AMD,
        "rocm-sdk-device-gfx1103",
        rocm,
        take(all, "_rocm_sdk_libraries/.kpack", "_rocm_sdk_libraries/lib/rocblas"));
    indexes.add(AMD, "rocm-sdk-libraries", rocm, take(all, "_rocm_sdk_libraries"));
    indexes.add(AMD, "rocm-sdk-core", rocm, take(all, "_rocm_sdk_core"));
    indexes.add(
        AMD,
        "rocm",
        rocm,
        take(all, "rocm_sdk"),
        "rocm-sdk-core==" + rocm,
        "rocm-sdk-libraries==" + rocm + "; extra == \"libraries\"");
    indexes.add(AMD, "triton", "3.8.0" + local, triton("therock"));
    indexes.add(
        AMD,
        "torch",
        torch + local,
        all,
        "typing-extensions",
        "jinja2",
        "rocm[libraries]==" + rocm,
        "triton==3.8.0" + local,
        "amd-torch-device-gfx1103==" + torch + local + extra,
        "amd-torch-device-gfx110x==" + torch + local + extra,
        "rocm-sdk-device-gfx1103==" + rocm + extra);
    indexes.add(AMD, "amd-torchvision-device-gfx1103", vision + local, Tree.temporary());
    companion(
        AMD,
        "torchvision",
        vision + local,
        "torch",
        "amd-torchvision-device-gfx1103==" + vision + local + extra);
    companion(AMD, "torchaudio", audio + local);
  }

  private static Tree take(Tree from, String... folders) throws IOException {
    var part = Tree.temporary();
    for (var folder : folders) {
      Files.createDirectories(part.at(folder).getParent());
      Files.move(from.at(folder), part.at(folder));
    }
    return part;
  }

  private void companion(String index, String name, String version, String... requires)
      throws IOException {
    indexes.add(index, name, version, module(name, version), requires);
  }

  private static Tree module(String name, String version) {
    return Tree.temporary().write(name + "/version.py", "__version__ = '" + version + "'\n");
  }

  private static Tree nvidia(String library) {
    return Tree.temporary()
        .write("nvidia/__init__.py", "")
        .write("nvidia/" + library + "/lib/x", library);
  }

  /** Every Triton writes to the same folder. */
  private static Tree triton(String backEnd) {
    return Tree.temporary()
        .write("triton/__init__.py", backEnd)
        .write("triton/" + backEnd + ".py", "");
  }
}
