package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Finding;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class RedactionTest {
  private static final String TOKEN = "s3cr3tT0ken99";

  private static Machine of(String user, String host) {
    var home = "/home/" + user;
    return Machine.with(2, Card.RX_6700_XT)
        .env("HOME", home)
        .env("USER", user)
        .file("/etc/passwd", user + ":x:1000:1000::" + home + ":/bin/bash\n")
        .file("/etc/group", user + ":x:1000:\nrender:x:992:\n")
        .file("/proc/sys/kernel/hostname", host + "\n")
        .python(home + "/venv", "3.12.3")
        .rocmTorch();
  }

  private static Machine planted() {
    return of("grace", "hopper7.navy.example")
        .property(0, "unique_id", 0x5f0c2a19d3e8b774L)
        .env("ROCR_VISIBLE_DEVICES", "GPU-5f0c2a19d3e8b774")
        .env("CUDA_VISIBLE_DEVICES", "GPU-5f0c2a")
        .env("SLURMD_NODENAME", "cobol03")
        .env("HF_TOKEN", "hf_unrelatedvariable")
        .env("TMPDIR", "/scratch/GRACE/hopper7_tmp/cobol03")
        .env("PATH", "/home/alan/bin:/mnt/c/Users/Grace Hopper/bin:/proj/grace_lab/bin:/usr/bin")
        .env("LOADEDMODULES", "grace/tools")
        .env("PYTHONPATH", "https://bot:" + TOKEN + "@git.example/x")
        .env("ROCM_PATH", "https://robo:pw1@mirror.example/rocm?sig=" + TOKEN + "b")
        .installed(
            "torchvision", "0.23.0+rocm6.4", "extra @ git+https://" + TOKEN + "c@git.example/extra")
        .file(
            "/home/ada/project/run.sh",
            "export HIP_PATH=https://grace:" + TOKEN + "d@hopper7.navy.example/\n");
  }

  @Test
  void nothingPlantedIsInAnyFormat() {
    for (var format : List.of("markdown", "html", "json")) {
      assertThat(planted().run("report", "--format", format).out())
          .contains(
              "/home/user/venv", "/scratch/user/host_tmp/host", "https://redacted:redacted@host")
          .doesNotContainIgnoringCase(
              "grace",
              "hopper",
              "navy",
              "cobol",
              "alan",
              TOKEN,
              "pw1",
              "robo",
              "git.example",
              "5f0c2a",
              "unrelatedvariable");
    }
  }

  @Test
  void noRedactKeepsNamesButNotCredentials() {
    var json = planted().run("report", "--json", "--no-redact").out();
    assertThat(json)
        .contains("/home/grace/venv", "5f0c2a19d3e8b774", "\"node\": \"cobol03\"")
        .doesNotContain(TOKEN, "pw1");
    assertThat(Fixtures.elsewhere(json, "", "report", "--from", "given").out())
        .doesNotContainIgnoringCase("grace", "cobol", "5f0c2a");
  }

  @Test
  void secretsInOddPlacesStayHere() {
    var machine =
        Machine.with(Card.MI210)
            .rocmTorch()
            .env("ROCM_PAT", "SEKRET1")
            .env("HIP_PAT", "/opt/hip")
            .env("ROCM_PATH", "https://bob:SEKRET2/x@mirror/rocm")
            .file(
                Machine.HOME + "/project/job.sh",
                "export HIP_VISIBLE_DEVICES=\"$(ask -u bob:SEKRET3)\"\nROCM_PAT=SEKRET4\n");
    assertThat(machine.run("report").out())
        .doesNotContain("SEKRET")
        .contains("HIP_PAT has no effect", "script1.sh");
  }

  @Test
  void aNameThatIsAlsoAWordOfTheFactsChangesNoVerdict() {
    for (var name :
        List.of(
            "torchvision",
            "gfx1031",
            "rocm6",
            "lib",
            "so",
            "libamdhip64",
            "python3",
            "ubuntu",
            "rocblas",
            "x")) {
      var machine = of(name, name).installed("torchvision", "0.19.0+rocm6.0", "torch (==2.4.0)");
      var shared = Fixtures.parse(machine.run("report").out());
      assertThat(shared.diagnose(IgnoredCauses.NOTHING).findings())
          .as(name)
          .extracting(Finding::id)
          .isEqualTo(machine.check().findings().stream().map(Finding::id).toList());
      assertThat(shared.home()).as(name).hasToString("/home/user");
    }
  }

  @Test
  void aShortNameIsLeftInsideOtherWords() {
    var shared =
        Fixtures.parse(of("ada", "pc").env("PATH", "/opt/adapter/ada/pc1/pci").run("report").out());
    assertThat(shared.facts().variables().get("PATH")).hasValue("/opt/adapter/user/host1/pci");
  }

  private static String undated(Object result) {
    return result.toString().replaceAll("\\d{4}-\\d\\d-\\d\\d[T ][\\d:]{8}", "");
  }

  private static void assertHidden(Machine machine, String... names) {
    var plain = machine.run("report", "--json", "--no-redact").out();
    for (var format : List.of("markdown", "html", "json")) {
      var live = machine.run("report", "--format", format);
      assertThat(live.out().replace(JsonTree.SPACE, " ")).doesNotContainIgnoringCase(names);
      var later = Fixtures.elsewhere(plain, "", "report", "--from", "given", "--format", format);
      assertThat(undated(later)).isEqualTo(undated(live));
      assertThat(Fixtures.parse(live.out()).redacted()).isTrue();
    }
    var shared = machine.run("report", "--json").out();
    assertThat(Fixtures.elsewhere(shared, "", "report", "--json", "--from", "given").out())
        .isEqualTo(shared);
    assertThat(Fixtures.parse(shared).diagnose(IgnoredCauses.NOTHING).findings())
        .extracting(Finding::id)
        .isEqualTo(machine.check().findings().stream().map(Finding::id).toList());
  }

  @Test
  void anUnredactedSnapshotCarriesTheNamesThatMustBeHidden() {
    var machine =
        of("grace", "hopper7.navy.example")
            .env("HOME", "/home/linked")
            .env("SLURMD_NODENAME", "cobol03")
            .env("SLURM_SUBMIT_HOST", "univac")
            .env("SUDO_USER", "mauchly")
            .env("PATH", "/tmp/hopper7:/var/vol7/a1234/bin:/opt/univac/mauchly");
    machine.files().folder("/var/vol7/a1234").link("/home/linked", "/var/vol7/a1234");
    assertHidden(machine, "hopper", "navy", "vol7", "a1234", "univac", "mauchly");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          /mnt/c/Users/Mary Ann Evans/AppData/Local/Programs/Git | /mnt/c/Users/user2 name/AppData/Local/Programs/Git
          /mnt/c/Users/jan van 't hoff                  | /mnt/c/Users/user2 name
          /mnt/d/Users/A B C/OneDrive - Initech/bin     | /mnt/d/Users/user2 name/folder1 name/bin
          /home/ada/OneDrive - Initech/bin              | /home/user/folder1 name/bin
          /home/ada/Dropbox (Initech)                   | /home/user/folder1 name
          /home/physics/turing/.local/bin               | /home/user2/folder1/.local/bin
          /home/20231234/bin                            | /home/user2/bin
          /home2/turing/bin:/opt/turing/bin             | /home2/user2/bin:/opt/user2/bin
          /var/home/José/bin                            | /var/home/user2/bin
          /scratch/turing/miniconda3/envs/rocm-6.4/bin  | /scratch/user2/miniconda3/envs/rocm-6.4/bin
          /lustre/orion/phy123/x1234/venv/bin           | /lustre/folder1/folder2/folder3/venv/bin
          /run/media/turing/Backup/bin                  | /run/media/user2/folder1/bin
          /opt/turing@initech.com/bin:~noether/bin      | /opt/folder1/bin:~user2/bin
          https://pypi.initech.com:8080/physics/simple  | https://host2.example:8080/folder1/simple
          """)
  void foldersThatMayNameSomeoneAreReplaced(String path, String shown) {
    var json = Fixtures.radeon().env("PATH", path).run("report", "--json").out();
    assertThat(Fixtures.parse(json).facts().variables().get("PATH").orElseThrow()).isEqualTo(shown);
  }

  @Test
  void foldersOfSoftwareAndOfTheUsersOwnProjectsStay() {
    var path =
        "/opt/rocm-6.4.1/llvm/bin:/usr/lib/wsl/lib:/mnt/c/Program Files/NVIDIA Corporation/x"
            + ":/mnt/c/WINDOWS/System32:/data/miniforge3/condabin:/home/linuxbrew/.linuxbrew/bin"
            + ":/run/user/1000/fnm:/home/user/my models/bin:https://repo.radeon.com/rocm/manylinux";
    var json = Fixtures.radeon().env("PATH", path).run("report", "--json").out();
    assertThat(Fixtures.parse(json).facts().variables().get("PATH")).hasValue(path);
  }

  @Test
  void anEnvironmentAmongOtherPeoplesFoldersKeepsItsFindings() {
    var prefix = "/gpfs/physics/Mary Ann Evans/venv";
    var site = prefix + "/lib/python3.12/site-packages";
    var machine =
        Machine.with(Card.RX_7900_XTX)
            .python(prefix, "3.12.3")
            .rocmTorch()
            .installed("fast", "1.0")
            .file(site + "/fast-1.0.dist-info/RECORD", "fast/_C.so,,\n")
            .file(
                site + "/fast-1.0.dist-info/direct_url.json",
                "{\"url\": \"https://dl.initech.com/opensesame/" + TOKEN + "/fast-1.0-py3.whl\"}")
            .file(
                site + "/fast/_C.so",
                new StandInLibrary("_C.so").needs("libtorch_hip.so", "libcudart.so.12"))
            .env("ROCM_PATH", "https://mirror.initech.com:8080/physics/rocm")
            .file(Machine.HOME + "/project/merger plan.sh", "export HSA_XNACK=1\n");
    assertHidden(machine, "physics", "Mary Ann", "Evans", "initech", "opensesame", TOKEN, "merger");
    assertThat(machine.run("report", "--json").out()).contains("/redacted/fast-1.0-py3.whl");
    assertThat(machine.run("report", "--no-redact").out())
        .contains("dl.initech")
        .doesNotContain(TOKEN);
  }

  @Test
  void pathsInProseAreFoundToo() {
    var lines =
        List.of(
            "OSError: /data/turing/libx.so: no, nor in '/mnt/c/Users/Mary Ann Evans'. See"
                + " /work/noether.",
            "C:\\Users\\Emmy N\\x and/or turing@initech.com");
    var redaction = Redaction.ofAll(Fixtures.taken(Fixtures.radeon()), lines);
    assertThat(lines.stream().map(redaction::text))
        .containsExactly(
            "OSError: /data/folder1/libx.so: no, nor in '/mnt/c/Users/user2 name'. See"
                + " /work/folder2.",
            "C:\\Users\\user3 name\\x and/or folder1@host2.example");
  }
}
