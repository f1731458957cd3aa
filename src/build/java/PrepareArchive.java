import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.InvokeDynamicEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Gets more into the class-data archive than training runs would. scripts/build-image runs it with
 * picocli's jar and rocvet's classes. It changes both, and prints a class list of rocvet's. All
 * that those use must be on the class path.
 */
final class PrepareArchive {
  private static final ClassDesc COMPARATOR = ClassDesc.of("java.util.Comparator");

  /** With a shared pool, annotations in code would be copied with their old offsets. */
  private static final ClassFile REBUILDING =
      ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);

  private PrepareArchive() {}

  public static void main(String[] arguments) throws IOException {
    raiseVersion(Path.of(arguments[0]));
    Path folder = Path.of(arguments[1]);
    Map<ClassDesc, List<ClassModel>> nests = new LinkedHashMap<>();
    for (Path file : classFiles(folder)) {
      ClassModel model = ClassFile.of().parse(file);
      ClassEntry host =
          model
              .findAttribute(Attributes.nestHost())
              .map(NestHostAttribute::nestHost)
              .orElse(model.thisClass());
      nests.computeIfAbsent(host.asSymbol(), _ -> new ArrayList<>()).add(model);
    }
    for (Map.Entry<ClassDesc, List<ClassModel>> nest : nests.entrySet()) {
      rewrite(folder, nest.getKey(), nest.getValue());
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

  /** Rewrites a class and those nested in it. */
  private static void rewrite(Path folder, ClassDesc host, List<ClassModel> nest)
      throws IOException {
    Map<ClassDesc, PlainLambdas> lambdas = lambdas(host, nest);
    ClassTransform plain =
        ClassTransform.transformingMethodBodies((code, element) -> replace(code, element, lambdas));
    List<ClassDesc> members =
        Stream.concat(
                nest.stream().map(model -> model.thisClass().asSymbol()),
                lambdas.values().stream().map(PlainLambdas::name))
            .filter(name -> !name.equals(host))
            .toList();
    ClassTransform admit =
        ClassTransform.dropping(NestMembersAttribute.class::isInstance)
            .andThen(
                ClassTransform.endHandler(
                    out -> out.with(NestMembersAttribute.ofSymbols(members))));
    for (ClassModel model : nest) {
      ClassDesc name = model.thisClass().asSymbol();
      ClassTransform all = name.equals(host) ? plain.andThen(admit) : plain;
      ClassModel changed = ClassFile.of().parse(PlainRecords.rewrite(model));
      write(folder, name, REBUILDING.transformClass(changed, all));
    }
    for (PlainLambdas group : lambdas.values()) {
      write(folder, group.name(), group.build());
    }
  }

  private static void replace(
      CodeBuilder code, CodeElement element, Map<ClassDesc, PlainLambdas> lambdas) {
    DynamicCallSiteDesc site =
        element instanceof InvokeDynamicInstruction call ? call.invokedynamic().asSymbol() : null;
    if (site != null && PlainLambdas.isLambda(site)) {
      lambdas.get(site.invocationType().returnType()).create(code, site);
    } else if (site != null && PlainSwitches.isOnTypes(site)) {
      PlainSwitches.write(code, site);
    } else if (element instanceof InvokeInstruction call
        && call.owner().matches(COMPARATOR)
        && call.name().stringValue().matches("(c|thenC)omparing(Int|Long)?")) {
      code.invokestatic(
          ClassDesc.of("rocvet.PlainComparators"),
          call.name().stringValue(),
          call.opcode() == Opcode.INVOKESTATIC
              ? call.typeSymbol()
              : call.typeSymbol().insertParameterTypes(0, COMPARATOR));
    } else {
      code.with(element);
    }
  }

  /** By their interface. */
  private static Map<ClassDesc, PlainLambdas> lambdas(ClassDesc host, List<ClassModel> nest) {
    Map<ClassDesc, PlainLambdas> lambdas = new LinkedHashMap<>();
    for (ClassModel model : nest) {
      for (PoolEntry entry : model.constantPool()) {
        if (entry instanceof InvokeDynamicEntry site && PlainLambdas.isLambda(site.asSymbol())) {
          ClassDesc name = host.nested("$Lambdas" + lambdas.size());
          lambdas
              .computeIfAbsent(
                  site.typeSymbol().returnType(),
                  _ -> new PlainLambdas(host, name, new ArrayList<>()))
              .sites()
              .add(site.asSymbol());
        }
      }
    }
    return lambdas;
  }

  private static void write(Path folder, ClassDesc name, byte[] bytes) throws IOException {
    String descriptor = name.descriptorString();
    String path = descriptor.substring(1, descriptor.length() - 1);
    Files.write(folder.resolve(path + ".class"), bytes);
    System.out.println(path);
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
