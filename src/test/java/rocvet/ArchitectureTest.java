package rocvet;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import rocvet.testing.Slow;

/**
 * Holds the code to the table in docs/architecture.md, which is read here so that it stays true.
 */
@Slow
class ArchitectureTest {
  private static final Path SOURCES = Path.of("src/main/java/rocvet");
  private static final JavaClasses CLASSES = compiled();

  @Test
  void eachFolderUsesOnlyWhatTheTableAllows() throws IOException {
    var table = table();
    var violations = new TreeSet<String>();
    for (var origin : CLASSES) {
      var from = folder(origin.getPackageName());
      assertThat(table).as("docs/architecture.md").containsKey(row(table, from));
      for (var dependency : origin.getDirectDependenciesFromSelf()) {
        var target = dependency.getTargetClass().getBaseComponentType();
        var to = folder(target.getPackageName());
        if (target.getPackageName().startsWith("rocvet")
            && !to.equals(from)
            && !allows(table, from, to, target.getSimpleName())) {
          violations.add(from + " -> " + to + "/" + target.getSimpleName());
        }
      }
    }
    assertThat(violations).isEmpty();
  }

  @Test
  void noFoldersFormACycle() {
    slices().matching("rocvet.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void noFolderButFactsHoldsMoreThanThirtyFiles() throws IOException {
    try (var files = Files.walk(SOURCES)) {
      var counts =
          files.filter(Files::isRegularFile).collect(groupingBy(Path::getParent, counting()));
      counts.remove(SOURCES.resolve("facts"));
      assertThat(counts)
          .allSatisfy(
              (folder, count) -> assertThat(count).as("%s", folder).isLessThanOrEqualTo(30));
    }
  }

  @Test
  void testsLieInTheFolderOfWhatTheyTest() throws IOException {
    var tests = Path.of("src/test/java/rocvet");
    var own = Set.of("dist", "expected", "fuzz", "testing");
    try (var folders = Files.walk(tests)) {
      assertThat(folders.filter(Files::isDirectory).map(tests::relativize))
          .filteredOn(folder -> !own.contains(folder.getName(0).toString()))
          .allSatisfy(folder -> assertThat(SOURCES.resolve(folder)).isDirectory());
    }
  }

  @Test
  void onlyTheHostTouchesFilesProcessesAndNativeCode() {
    noClasses()
        .that()
        .resideOutsideOfPackage("rocvet.host..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(nio\\.file\\.Files|io\\.File|io\\.RandomAccessFile|nio\\.channels\\.FileChannel|lang\\.ProcessBuilder|lang\\.foreign\\..*)")
        .orShould()
        .callMethod(System.class, "getenv")
        .orShould()
        .callMethod(System.class, "getenv", String.class)
        .check(CLASSES);
  }

  @Test
  void nothingOpensAConnection() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.net\\.(.*Socket.*|URL|URLConnection|InetAddress|http\\..*)|java\\.nio\\.channels\\..*Socket.*")
        .check(CLASSES);
  }

  /** What each row of the table may use. */
  private static Map<String, List<String>> table() throws IOException {
    var table = new HashMap<String, List<String>>();
    for (var line : Files.readAllLines(Path.of("docs/architecture.md"))) {
      var row = Pattern.compile("\\| `([\\w/*]+)` \\|[^|]*\\|([^|]*)\\|").matcher(line);
      if (row.matches()) {
        table.put(row.group(1), List.of(row.group(2).strip().split(", ")));
      }
    }
    return table;
  }

  /** A folder's own row, or else that for all the folders below its top one. */
  private static String row(Map<String, List<String>> table, String folder) {
    return table.containsKey(folder) ? folder : folder.replaceFirst("/.*", "/*");
  }

  /** A name stands for one folder, or with /* for those below it, or with /Name for one class. */
  private static boolean allows(
      Map<String, List<String>> table, String from, String to, String type) {
    if (to.equals("text") || (from.startsWith("commands/") && command(from).equals(command(to)))) {
      return true;
    }
    return table.get(row(table, from)).stream()
        .anyMatch(
            name ->
                name.equals(to)
                    || name.equals(to + "/" + type)
                    || (name.endsWith("/*") && (to + "/").startsWith(name.replace("*", "")))
                    || (name.equals("all but commands")
                        && !to.startsWith("commands")
                        && !to.equals("Main")));
  }

  private static String command(String folder) {
    return folder.replaceFirst("^(commands/\\w+).*", "$1");
  }

  private static String folder(String name) {
    return name.equals("rocvet") ? "Main" : name.replaceFirst("^rocvet\\.", "").replace('.', '/');
  }

  private static JavaClasses compiled() {
    return new ClassFileImporter()
        .withImportOption(
            location -> {
              var source =
                  Pattern.compile(".*/rocvet/([^$]*?)(\\$.*)?\\.class")
                      .matcher(location.asURI().toString());
              return source.matches() && Files.exists(SOURCES.resolve(source.group(1) + ".java"));
            })
        .importPackages("rocvet");
  }
}
