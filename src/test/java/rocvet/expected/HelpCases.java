package rocvet.expected;

import java.util.List;

/** The overview, bad command lines and {@code causes}. */
final class HelpCases {
  static final List<Case> ALL =
      List.of(
          new Case("overview/help", t -> t.run("--help")),
          new Case(
              "overview/bad-input",
              t -> t.run("chekc", "--bogus", "fix --dryrun", "libs", "diff a b c")),
          new Case("causes/text", t -> t.run("causes")),
          new Case(
              "causes/pages",
              t -> t.run("causes torch-kernels-missing", "causes gpu-hang", "causes inline-ptx")),
          new Case("causes/json", t -> t.run("causes --json small-shared-memory")),
          new Case("causes/bad-input", t -> t.run("causes torch-kernel-missing")));

  private HelpCases() {}
}
