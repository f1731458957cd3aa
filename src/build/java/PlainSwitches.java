import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.util.stream.Stream;

/** Spells out a switch on types, for which SwitchBootstraps generates a class at its first use. */
final class PlainSwitches {
  private PlainSwitches() {}

  static boolean isOnTypes(DynamicCallSiteDesc site) {
    return site.bootstrapMethod() instanceof DirectMethodHandleDesc method
        && method.methodName().equals("typeSwitch")
        && Stream.of(site.bootstrapArgs())
            .allMatch(label -> label instanceof ClassDesc type && !type.isPrimitive());
  }

  /** Takes a value and the first case to try, and leaves the case that fits, or -1 for null. */
  static void write(CodeBuilder code, DynamicCallSiteDesc site) {
    int first = code.allocateLocal(TypeKind.INT);
    int value = code.allocateLocal(TypeKind.REFERENCE);
    Label end = code.newLabel();
    code.istore(first).astore(value).iconst_m1().aload(value).ifnull(end).pop();
    ConstantDesc[] types = site.bootstrapArgs();
    for (int i = 0; i < types.length; i++) {
      Label next = code.newLabel();
      code.loadConstant(i).dup().iload(first).if_icmplt(next);
      code.aload(value).instanceOf((ClassDesc) types[i]).ifne(end).labelBinding(next).pop();
    }
    code.loadConstant(types.length).labelBinding(end);
  }
}
