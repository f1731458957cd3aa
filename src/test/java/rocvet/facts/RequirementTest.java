package rocvet.facts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Needs;
import rocvet.testing.Run;

/** Holds versions and markers to the library that pip itself uses. */
class RequirementTest {
  private static final List<String> VERSIONS =
      List.of(
          "2 2.7 2.7.0 2.7.1 2.7.1+rocm6.3 2.7.1+cu126 2.7.1a0+rocm10.1.0 2.7.1rc2 2.7.1.post1 2.7.1.3 2.8.0.dev20260915 2.10.0 1!1.0"
              .split(" "));
  private static final List<String> CLAUSES =
      List.of(
          "==2.7 ==2.7.* ==2.7.1 ==2.7.1+cu126 !=2.7.1 !=2.7.* <2.8 <2.7.1 <2.7.1rc3 <=2.7.1 >2.7.1 >2.7 >=2.7.1 >=2.7.1a0 ~=2.7 ~=2.7.0 >=2.1,<2.10"
              .split(" "));
  private static final List<String> MARKERS =
      List.of(
          "python_version >= \"3.12\"",
          "python_version < '3.9' or sys_platform == 'linux' and extra == 'device_gfx90a'",
          "(python_version < '3.9' or sys_platform == 'linux') and extra == 'other'",
          "'3.10' < python_version and platform_system != 'Windows'",
          "platform_machine not in 'aarch64 arm64' and python_full_version >= '3.11.0'",
          "'darwin' in sys_platform");

  @Test
  void agreesWithPackaging() {
    var script =
        """
        import sys
        from packaging.markers import Marker
        from packaging.specifiers import SpecifierSet
        versions, clauses, markers = (word.split("|") for word in sys.argv[1:])
        for clause in clauses:
            for version in versions:
                print(version, clause, str(SpecifierSet(clause).contains(version, prereleases=True)).lower())
        for marker in markers:
            print(marker, str(Marker(marker).evaluate({"extra": "device-gfx90a"})).lower())
        """;
    var python = Needs.environment("conda-build").resolve("bin/python");
    var lists =
        List.of(String.join("|", VERSIONS), String.join("|", CLAUSES), String.join("|", MARKERS));
    var ours = new ArrayList<String>();
    for (var clause : CLAUSES) {
      var requirement = Requirement.parse("torch " + clause).orElseThrow();
      VERSIONS.forEach(
          version -> ours.add(version + " " + clause + " " + requirement.admits(version)));
    }
    for (var marker : MARKERS) {
      var requirement = Requirement.parse("torch; " + marker).orElseThrow();
      ours.add(marker + " " + requirement.applies(Version.of("3.11.9"), List.of("device-gfx90a")));
    }
    assertThat(ours)
        .containsExactlyElementsOf(
            Run.of(python, "-B", "-c", script, lists).output().lines().toList());
  }
}
