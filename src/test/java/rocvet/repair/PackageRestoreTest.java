package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.testing.Listing;
import rocvet.testing.Tree;

/** An undo weeks later, when the environment has been used and other packages have changed. */
class PackageRestoreTest {
  private static final String SITE = "/venv/lib/python3.12/site-packages";

  private final Tree files = Tree.temporary();
  private final Host host = new Host(files.root(), Map.of(), Path.of("/"));
  private final InstallFolder folder;
  private final Map<String, String> before;

  PackageRestoreTest() throws IOException {
    lay(SITE, "torch-1", "", "torch/a.py");
    lay(SITE, "nvidia_cublas-1", "", "nvidia/__init__.py");
    lay(SITE, "numpy-1", "", "numpy/a.py");
    lay(SITE, "webapp-1", "jinja2; extra == 'web'", "webapp.py");
    files
        .write(SITE + "/pillow-1-py3.12.egg-info/installed-files.txt", "../PIL/old.py\n./\n")
        .write(SITE + "/PIL/old.py", "");
    before = Listing.of(files.at(SITE));

    folder = InstallFolder.create(host, Path.of(SITE));
    var staged = folder.staging() + "/lib/python3.12/site-packages";
    lay(staged, "torch-2", "jinja2", "torch/a.py");
    lay(staged, "rocm_sdk_devel-1", "", "rocm_sdk_devel/_devel.tar");
    lay(staged, "numpy-2", "", "numpy/a.py");
    lay(staged, "pillow-2", "", "PIL/new.py");
    lay(staged, "jinja2-1", "markupsafe", "jinja2.py", "space/__init__.py");
    lay(staged, "markupsafe-1", "", "markupsafe.py");
    var leaving =
        Distribution.in(host, Path.of(SITE)).stream().filter(each -> !each.name().equals("webapp"));
    var swap = new PackageSwap(folder, Path.of(SITE), leaving.toList(), "a sample");
    folder.write(new Disk(host), swap.manifest());
    swap.move();
    folder.finish();
  }

  @Test
  void anOldPipsPackageWasMovedWhole() {
    assertThat(files.at(SITE + "/PIL").toFile().list()).containsOnly("new.py");
  }

  @Test
  void whatAPackageHasUnpackedGoesWithIt() throws IOException {
    var record = SITE + "/rocm_sdk_devel-1.dist-info/RECORD";
    files
        .remove(SITE + "/rocm_sdk_devel/_devel.tar")
        .write(SITE + "/_devel/__init__.py", "")
        .write(SITE + "/_devel/__pycache__/__init__.cpython-312.pyc", "")
        .write(SITE + "/_devel/lib/llvm/clang", "")
        .link(SITE + "/_devel/llvm", "lib/llvm")
        .write(
            record,
            files.read(record) + "_devel/__init__.py,,\n_devel/lib/llvm/clang,,\n_devel/llvm,,\n");
    undo();
    assertThat(Listing.of(files.at(SITE))).isEqualTo(before);
  }

  @Test
  void anUpgradedPackageKeepsWhatItNowNeeds() throws IOException {
    files.remove(SITE + "/webapp-1.dist-info");
    lay(SITE, "webapp-2", "jinja2", "webapp.py");
    undo();
    assertThat(files.at(SITE).toFile().list()).contains("jinja2.py", "markupsafe.py");
  }

  @Test
  void anEditedPackageKeepsWhatItNeeds() throws IOException {
    files.write(SITE + "/jinja2.py", "the user's own");
    undo();
    assertThat(files.at(SITE).toFile().list()).contains("jinja2.py", "markupsafe.py");
  }

  @Test
  void aLaterPackageKeepsTheFilesOfItsNamespaces() throws IOException {
    lay(SITE, "nvidia_nccl-1", "", "nvidia/__init__.py");
    files.write(SITE + "/other-1.dist-info/RECORD", "space/__init__.py,,\n");
    undo();
    assertThat(files.at(SITE + "/nvidia/__init__.py")).exists();
    assertThat(files.at(SITE + "/space/__init__.py")).exists();
    assertThat(files.at(SITE + "/jinja2.py")).doesNotExist();
  }

  @Test
  void anotherFileInAnOldOnesPlaceIsRefused() throws IOException {
    files.write(SITE + "/nvidia/__init__.py", "the user's own");
    assertThat(restore().refusal()).contains("__init__.py is new");
  }

  @Test
  void aLaterPackageThatAnOldOneWouldBreakIsNamed() throws IOException {
    lay(SITE, "pandas-1", "numpy>=1", "pandas.py");
    assertThat(restore().refusal()).isNull();
    lay(SITE, "scipy-1", "numpy>=2", "scipy.py");
    assertThat(restore().refusal()).contains("needs numpy>=2", "numpy 1 would return", "scipy");
  }

  @Test
  void nothingIsDeletedThroughALink() throws IOException {
    files
        .folder("/shared")
        .move(SITE + "/torch", "/shared/torch")
        .link(SITE + "/torch", "/shared/torch");
    assertThat(restore().refusal()).contains("torch has become a link");
  }

  private PackageRestore restore() throws IOException {
    return new PackageRestore(new Disk(host), folder, folder.manifest(), Set.of());
  }

  private void undo() throws IOException {
    var restore = restore();
    assertThat(restore.refusal()).isNull();
    restore.run();
  }

  private void lay(String site, String release, String requires, String... paths) {
    var info = release + ".dist-info/";
    var record = new StringBuilder(info + "METADATA,,\n");
    for (var path : List.of(paths)) {
      files.write(site + "/" + path, path.endsWith("__init__.py") ? "" : release);
      record.append(path + ",,\n");
    }
    files
        .write(site + "/" + info + "METADATA", "Requires-Dist: " + requires + "\n")
        .write(site + "/" + info + "RECORD", record.toString());
  }
}
