import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.constantpool.InvokeDynamicEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.constant.ClassDesc;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gets more into the class-data archive than training runs would. scripts/build-image runs it with
 * picocli's jar and rocvet's classes. It changes both, and prints a class list of rocvet's.
 */
final class PrepareArchive {
  private PrepareArchive() {}

  public static void main(String[] arguments) throws IOException {
    raiseVersion(Path.of(arguments[0]));
    for (Path file : classFiles(Path.of(arguments[1]))) {
      ClassModel model = ClassFile.of().parse(file);
      list(model);
      Files.write(file, PlainRecords.rewrite(model));
    }
  }

  /** The archive leaves out Java 5's classes. Later ones need stack maps, which are computed. */
  private static void raiseVersion(Path jar) throws IOException {
    try (FileSystem contents = FileSystems.newFileSystem(jar)) {
      ClassHierarchyResolver hierarchy =
          ClassHierarchyResolver.defaultResolver()
              .orElse(ClassHierarchyResolver.ofResourceParsing(type -> open(contents, type)));
      ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy));
      ClassTransform raise =
          ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
              .andThen(
                  (out, element) ->
                      out.with(
                          element instanceof ClassFileVersion
                              ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                              : element));
      for (Path file : classFiles(contents.getPath("/picocli"))) {
        Files.write(file, format.transformClass(format.parse(file), raise));
      }
    }
  }

  private static InputStream open(FileSystem jar, ClassDesc type) {
    try {
      return Files.newInputStream(jar.getPath("/picocli", type.displayName() + ".class"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The class, and its lambdas by their places in the constant pool: no run reaches them all. */
  private static void list(ClassModel model) {
    String name = model.thisClass().asInternalName();
    System.out.println(name);
    StringBuilder places = new StringBuilder();
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof InvokeDynamicEntry site
          && site.bootstrap().bootstrapMethod().reference().name().equalsString("metafactory")) {
        places.append(' ').append(site.index());
      }
    }
    if (!places.isEmpty()) {
      System.out.println("@cp " + name + places);
    }
  }

  private static List<Path> classFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".class") && !file.endsWith("module-info.class"))
          .sorted()
          .toList();
    }
  }
}
