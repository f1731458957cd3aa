import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.attribute.ModuleHashesAttribute;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * java.base records the hashes of its JDK's jmod files, which jlink cannot compute for a module in
 * a folder. scripts/link-runtime runs this with an unpacked module-info.class.
 */
final class DropModuleHashes {
  private DropModuleHashes() {}

  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[0]);
    ClassTransform drop = ClassTransform.dropping(ModuleHashesAttribute.class::isInstance);
    Files.write(file, ClassFile.of().transformClass(ClassFile.of().parse(file), drop));
  }
}
