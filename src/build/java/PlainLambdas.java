import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One class for all the lambdas of one interface in a source file, which it tells apart by a
 * number. The JVM would make a class of each, and every start loads all that are in the archive.
 *
 * @param host the file's outermost class, whose nest this one joins
 */
record PlainLambdas(ClassDesc host, ClassDesc name, List<DynamicCallSiteDesc> sites) {
  private static final String FACTORY = "of";
  private static final String NUMBER = "number";

  static boolean isLambda(DynamicCallSiteDesc site) {
    return site.bootstrapMethod() instanceof DirectMethodHandleDesc method
        && method.methodName().equals("metafactory");
  }

  /** Does what the site did: takes the captured values off the stack, and leaves the lambda. */
  void create(CodeBuilder code, DynamicCallSiteDesc site) {
    code.loadConstant(sites.indexOf(site)).invokestatic(name, FACTORY, factoryType(site));
  }

  byte[] build() {
    return ClassFile.of().build(name, this::write);
  }

  private void write(ClassBuilder out) {
    DynamicCallSiteDesc first = sites.getFirst();
    out.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
        .withInterfaceSymbols(first.invocationType().returnType())
        .with(NestHostAttribute.of(host))
        .withField(NUMBER, CD_int, ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL);
    int most =
        sites.stream().mapToInt(site -> site.invocationType().parameterCount()).max().orElse(0);
    for (int i = 0; i < most; i++) {
      out.withField(field(i), CD_Object, ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL);
    }
    for (MethodTypeDesc type : sites.stream().map(PlainLambdas::factoryType).distinct().toList()) {
      MethodTypeDesc init = type.changeReturnType(CD_void);
      out.withMethodBody(INIT_NAME, init, ClassFile.ACC_PRIVATE, code -> writeInit(code, type));
      out.withMethodBody(FACTORY, type, ClassFile.ACC_STATIC, code -> writeFactory(code, init));
    }
    out.withMethodBody(
        first.invocationName(),
        (MethodTypeDesc) first.bootstrapArgs()[0],
        ClassFile.ACC_PUBLIC,
        this::writeSwitch);
  }

  private void writeInit(CodeBuilder code, MethodTypeDesc type) {
    int captured = type.parameterCount() - 1;
    code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
    for (int i = 0; i < captured; i++) {
      code.aload(0).loadLocal(TypeKind.from(type.parameterType(i)), code.parameterSlot(i));
      convert(code, type.parameterType(i), CD_Object);
      code.putfield(name, field(i), CD_Object);
    }
    code.aload(0).iload(code.parameterSlot(captured)).putfield(name, NUMBER, CD_int).return_();
  }

  private void writeFactory(CodeBuilder code, MethodTypeDesc init) {
    code.new_(name).dup();
    for (int i = 0; i < init.parameterCount(); i++) {
      code.loadLocal(TypeKind.from(init.parameterType(i)), code.parameterSlot(i));
    }
    code.invokespecial(name, INIT_NAME, init).areturn();
  }

  private void writeSwitch(CodeBuilder code) {
    List<SwitchCase> cases =
        IntStream.range(0, sites.size()).mapToObj(i -> SwitchCase.of(i, code.newLabel())).toList();
    code.aload(0).getfield(name, NUMBER, CD_int).tableswitch(cases.getFirst().target(), cases);
    for (SwitchCase each : cases) {
      writeCall(code.labelBinding(each.target()), sites.get(each.caseValue()));
    }
  }

  /** The conversions are those of LambdaMetafactory. */
  private void writeCall(CodeBuilder code, DynamicCallSiteDesc site) {
    MethodTypeDesc erased = (MethodTypeDesc) site.bootstrapArgs()[0];
    DirectMethodHandleDesc body = (DirectMethodHandleDesc) site.bootstrapArgs()[1];
    MethodTypeDesc exact = (MethodTypeDesc) site.bootstrapArgs()[2];
    MethodTypeDesc wanted = body.invocationType();
    if (body.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
      code.new_(body.owner()).dup();
    }
    int captured = site.invocationType().parameterCount();
    for (int i = 0; i < captured; i++) {
      code.aload(0).getfield(name, field(i), CD_Object);
      convert(code, CD_Object, wanted.parameterType(i));
    }
    for (int i = 0; i < erased.parameterCount(); i++) {
      code.loadLocal(TypeKind.from(erased.parameterType(i)), code.parameterSlot(i));
      convert(code, erased.parameterType(i), exact.parameterType(i));
      convert(code, exact.parameterType(i), wanted.parameterType(captured + i));
    }
    Opcode opcode =
        switch (body.kind()) {
          case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
          case VIRTUAL -> Opcode.INVOKEVIRTUAL;
          case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
          case CONSTRUCTOR -> Opcode.INVOKESPECIAL;
          default -> throw new IllegalArgumentException("javac makes no lambda of " + body);
        };
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(body.lookupDescriptor());
    code.invoke(opcode, body.owner(), body.methodName(), type, body.isOwnerInterface());
    if (!erased.returnType().equals(CD_void)) {
      convert(code, wanted.returnType(), erased.returnType());
    }
    code.return_(TypeKind.from(erased.returnType()));
  }

  private static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
    if (from.equals(to)) {
      return;
    }
    if (from.isPrimitive() && to.isPrimitive()) {
      code.conversion(TypeKind.from(from).asLoadable(), TypeKind.from(to).asLoadable());
    } else if (from.isPrimitive()) {
      ClassDesc box = PlainRecords.box(from);
      code.invokestatic(box, "valueOf", MethodTypeDesc.of(box, from));
    } else if (to.isPrimitive()) {
      ClassDesc held = from.equals(ClassDesc.of("java.lang.Character")) ? CD_char : to;
      ClassDesc owner = isNumber(held) ? ClassDesc.of("java.lang.Number") : PlainRecords.box(held);
      code.checkcast(owner)
          .invokevirtual(owner, held.displayName() + "Value", MethodTypeDesc.of(held));
      convert(code, held, to);
    } else if (!to.equals(CD_Object)) {
      code.checkcast(to);
    }
  }

  private static boolean isNumber(ClassDesc primitive) {
    return !primitive.equals(CD_char) && !primitive.equals(CD_boolean);
  }

  /** The captured values, as primitives or objects, and then the number. */
  private static MethodTypeDesc factoryType(DynamicCallSiteDesc site) {
    List<ClassDesc> parameters = new ArrayList<>(site.invocationType().parameterList());
    parameters.replaceAll(type -> type.isPrimitive() ? type : CD_Object);
    parameters.add(CD_int);
    return MethodTypeDesc.of(site.invocationType().returnType(), parameters);
  }

  private static String field(int index) {
    return "captured" + index;
  }
}
