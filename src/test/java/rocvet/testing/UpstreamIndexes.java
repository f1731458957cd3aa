package rocvet.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What PyPI, pytorch.org and AMD publish, as stand-in wheels with upstream's requirements. */
public final class UpstreamIndexes {
  public static final String PYPI = "https://pypi.org/simple";
  public static final String PYTORCH = "https://download.pytorch.org/whl/rocm7.2";
  public static final String AMD = "https://stable.repo.amd.com/rocm/whl-next/";

  private final LocalIndexes indexes;

  private UpstreamIndexes(LocalIndexes indexes) {
    this.indexes = indexes;
  }

  public static LocalIndexes publish() throws IOException {
    var upstream = new UpstreamIndexes(new LocalIndexes());
    upstream.fill();
    return upstream.indexes;
  }

  /** Adds two nights of AMD's, across a change of ROCm's version that sorts wrongly as text. */
  public static String publishNightly(LocalIndexes indexes) throws IOException {
    var index = "https://nightly.repo.amd.com/rocm/whl-next/";
    var upstream = new UpstreamIndexes(indexes);
    upstream.buildTools(index);
    upstream.amd(index, "2.15.0a0", "0.30.0a0", "2.11.0a0", "7.15.0a20260823");
    upstream.amd(index, "2.15.0a0", "0.30.0a0", "2.11.0a0", "10.2.0a20260915");
    return index;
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

    buildTools(PYPI);
    buildTools(AMD);
    amd(AMD, "2.14.0", "0.29.0a0", "2.11.0.3", "10.1.0");
    amd(AMD, "2.15.0", "0.29.2", "2.11.1", "10.2.0");
  }

  private void amd(String index, String torch, String vision, String audio, String rocm)
      throws IOException {
    var local = "+rocm" + rocm;
    var all = Tree.temporary();
    new StandInTorch(all, "").amd(torch + local, "gfx1103");
    var extra = "; extra == \"device-gfx1103\"";
    indexes.add(index, "amd-torch-device-gfx1103", torch + local, take(all, "torch/.kpack"));
    indexes.add(
        index, "amd-torch-device-gfx110x", torch + local, take(all, "torch/lib/aotriton.images"));
    indexes.add(
        index,
        "rocm-sdk-device-gfx1103",
        rocm,
        take(all, "_rocm_sdk_libraries/.kpack", "_rocm_sdk_libraries/lib/rocblas"));
    indexes.add(index, "rocm-sdk-libraries", rocm, take(all, "_rocm_sdk_libraries"));
    indexes.add(index, "rocm-sdk-core", rocm, take(all, "_rocm_sdk_core"));
    // A build takes seconds, so the release that most tests install has been built already.
    if (rocm.equals("10.1.0")) {
      indexes.add(
          index,
          "rocm",
          rocm,
          take(all, "rocm_sdk"),
          "rocm-sdk-core==" + rocm,
          "rocm-sdk-libraries==" + rocm + "; extra == \"libraries\"");
    } else {
      indexes.add(index, "rocm", source(rocm, take(all, "rocm_sdk")));
    }
    indexes.add(index, "triton", "3.8.0" + local, triton("therock"));
    indexes.add(
        index,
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
    indexes.add(index, "amd-torchvision-device-gfx1103", vision + local, Tree.temporary());
    companion(
        index,
        "torchvision",
        vision + local,
        "torch",
        "amd-torchvision-device-gfx1103==" + vision + local + extra);
    companion(index, "torchaudio", audio + local);
  }

  /** AMD publishes rocm only as source, which requires itself, and which a stale variable fails. */
  private static Path source(String version, Tree files) {
    files
        .write(
            "pyproject.toml",
            "[build-system]\n"
                + "requires = ['setuptools', 'wheel']\n"
                + "build-backend = 'setuptools.build_meta'\n")
        .write(
            "setup.py",
            """
            import os, setuptools
            assert 'ROCM_SDK_TARGET_FAMILY' not in os.environ
            setuptools.setup(
                name='rocm', version='VERSION', packages=['rocm_sdk'],
                entry_points={'console_scripts': ['rocm-sdk = platform:python_version']},
                install_requires=['rocm==VERSION', 'rocm-sdk-core==VERSION'],
                extras_require={'libraries': ['rocm-sdk-libraries==VERSION']})
            """
                .replace("VERSION", version));
    var archive = Tree.temporary().at("rocm-" + version + ".tar.gz");
    Run.of(
            "tar",
            "-czf",
            archive,
            "-C",
            files.root(),
            "--transform=s,^[.],rocm-" + version + ",",
            ".")
        .output();
    return archive;
  }

  /** Those of the system, for building rocm. */
  private void buildTools(String index) throws IOException {
    for (var name : List.of("setuptools-66.1.1", "wheel-0.38.4")) {
      var wheel = Path.of("/usr/share/python-wheels", name + "-py3-none-any.whl");
      indexes.add(index, name.substring(0, name.indexOf('-')), Needs.file(wheel));
    }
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
