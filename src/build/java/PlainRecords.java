import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;

/**
 * Spells out the equals and hashCode that javac leaves to ObjectMethods, with the same results.
 * That class generates code for each record at its first use, which no archive can hold.
 */
final class PlainRecords {
  private static final ClassDesc OBJECTS = ClassDesc.of("java.util.Objects");
  private static final ClassDesc OBJECT_METHODS = ClassDesc.of("java.lang.runtime.ObjectMethods");

  private PlainRecords() {}

  static byte[] rewrite(ClassModel model) {
    ClassDesc record = model.thisClass().asSymbol();
    return ClassFile.of()
        .transformClass(
            model,
            (out, element) -> {
              if (element instanceof MethodModel method
                  && fields(method).orElse(null) instanceof List<DirectMethodHandleDesc> fields) {
                out.withMethodBody(
                    method.methodName(),
                    method.methodType(),
                    method.flags().flagsMask(),
                    method.methodName().equalsString("equals")
                        ? code -> writeEquals(code, record, fields)
                        : code -> writeHashCode(code, record, fields));
              } else {
                out.with(element);
              }
            });
  }

  /** The record's fields, if this is one of the two generated methods. */
  private static Optional<List<DirectMethodHandleDesc>> fields(MethodModel method) {
    return method.code().stream()
        .flatMap(code -> code.elementStream())
        .filter(InvokeDynamicInstruction.class::isInstance)
        .map(InvokeDynamicInstruction.class::cast)
        .filter(call -> call.bootstrapMethod().owner().equals(OBJECT_METHODS))
        .filter(call -> !call.name().equalsString("toString"))
        .findFirst()
        .map(call -> call.bootstrapArgs().stream().skip(2))
        .map(getters -> getters.map(DirectMethodHandleDesc.class::cast).toList());
  }

  private static void writeEquals(
      CodeBuilder code, ClassDesc record, List<DirectMethodHandleDesc> fields) {
    Label different = code.newLabel();
    code.aload(1).instanceOf(record).ifeq(different);
    for (DirectMethodHandleDesc field : fields) {
      ClassDesc type = field.invocationType().returnType();
      code.aload(0).getfield(record, field.methodName(), type);
      code.aload(1).checkcast(record).getfield(record, field.methodName(), type);
      if (type.isPrimitive()) {
        code.invokestatic(box(type), "compare", MethodTypeDesc.of(CD_int, type, type));
        code.ifne(different);
      } else {
        code.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object));
        code.ifeq(different);
      }
    }
    code.iconst_1().ireturn().labelBinding(different).iconst_0().ireturn();
  }

  private static void writeHashCode(
      CodeBuilder code, ClassDesc record, List<DirectMethodHandleDesc> fields) {
    code.iconst_0();
    for (DirectMethodHandleDesc field : fields) {
      ClassDesc type = field.invocationType().returnType();
      code.bipush(31).imul().aload(0).getfield(record, field.methodName(), type);
      if (type.isPrimitive()) {
        code.invokestatic(box(type), "hashCode", MethodTypeDesc.of(CD_int, type));
      } else {
        code.invokestatic(OBJECTS, "hashCode", MethodTypeDesc.of(CD_int, CD_Object));
      }
      code.iadd();
    }
    code.ireturn();
  }

  static ClassDesc box(ClassDesc primitive) {
    MethodType type = MethodType.methodType(Class.forPrimitiveName(primitive.displayName()));
    return ClassDesc.of(type.wrap().returnType().getName());
  }
}
