package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.hooks.StaticState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.*;

/** Makes static fields resettable, and delegates class initialization to StaticState. */
final class StaticStateInstrumenter {
  static final String STATE_CLASS_NAME = "argv-statics";

  private static final String INITIALIZER_NAME = "clinit-";
  private static final String CLEAR_METHOD_NAME = "clear-";
  private static final int GENERATED_ACCESS = ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC;

  /** Methods that read the constants of an enum whose class is their receiver or first argument. */
  private static final Pattern ENUM_READER =
      Pattern.compile(
          "java/(lang/Enum\\.valueOf|util/EnumSet\\.(allOf|noneOf)|util/EnumMap\\.<init>)"
              + "\\(Ljava/lang/Class;.*|java/lang/Class\\.getEnumConstants.*");

  private final CompiledProgram program;
  private final List<ClassNode> classes;
  private int lambdaCount;

  StaticStateInstrumenter(CompiledProgram program) {
    this.program = program;
    classes = new ArrayList<>(program.classes.values());
  }

  private static boolean isInterface(ClassNode type) {
    return (type.access & ACC_INTERFACE) != 0;
  }

  private static boolean isStaticVariable(FieldNode field) {
    return (field.access & ACC_STATIC) != 0 && field.value == null;
  }

  private static boolean hasInitializer(ClassNode type) {
    return type.methods.stream().anyMatch(method -> method.name.equals("<clinit>"));
  }

  /** The superclass of `type`, followed by its superinterfaces that have default methods. */
  private List<ClassNode> findPrerequisites(ClassNode type) {
    List<ClassNode> prerequisites = new ArrayList<>();
    if (isInterface(type)) return prerequisites;
    if (program.classes.containsKey(type.superName))
      prerequisites.add(program.classes.get(type.superName));
    addInterfaces(type, prerequisites);
    return prerequisites;
  }

  private void addInterfaces(ClassNode type, List<ClassNode> prerequisites) {
    for (String name : type.interfaces) addInterface(name, prerequisites);
  }

  private void addInterface(String name, List<ClassNode> prerequisites) {
    ClassNode supertype = program.classes.get(name);
    if (supertype == null) return;
    addInterfaces(supertype, prerequisites);
    if (supertype.methods.stream().anyMatch(m -> (m.access & (ACC_ABSTRACT | ACC_STATIC)) == 0))
      prerequisites.add(supertype);
  }

  private boolean needsInitialization(ClassNode type) {
    return hasInitializer(type)
        || type.fields.stream().anyMatch(StaticStateInstrumenter::isStaticVariable)
        || findPrerequisites(type).stream().anyMatch(this::needsInitialization);
  }

  private InsnList buildInitializationCheck(ClassNode type) {
    return buildInitializationCheck(type, "ensureInitialized");
  }

  private InsnList buildInitializationCheck(ClassNode type, String hookName) {
    if (type == null || !needsInitialization(type)) return buildCode();
    return buildCode(pushInt(classes.indexOf(type)), callHook("StaticState." + hookName, "(I)V"));
  }

  /** Linking a lambda initializes its class, and thereby its interfaces with default methods. */
  private InsnList buildInterfaceChecks(InvokeDynamicInsnNode lambda) {
    List<ClassNode> interfaces = new ArrayList<>();
    addInterface(Type.getReturnType(lambda.desc).getInternalName(), interfaces);
    for (Object argument : lambda.bsmArgs) {
      boolean isMarker = argument instanceof Type && ((Type) argument).getSort() == Type.OBJECT;
      if (isMarker) addInterface(((Type) argument).getInternalName(), interfaces);
    }
    InsnList code = buildCode();
    for (ClassNode type : interfaces)
      code.add(buildInitializationCheck(type, "initializeForLambda"));
    return code;
  }

  /** Reflection initializes an enum before it calls `values`, so that errors are not wrapped. */
  private static void instrumentEnumReader(InsnList code, MethodInsnNode call) {
    if (!ENUM_READER.matcher(call.owner + "." + call.name + call.desc).matches()) return;
    boolean isBelowName = call.name.equals("valueOf");
    code.insertBefore(call, isBelowName ? buildCode(DUP2, POP) : buildCode(DUP));
    code.insertBefore(call, callHook("StaticState.initializeEnum", "(Ljava/lang/Class;)V"));
  }

  private static boolean isEnum(ClassNode type) {
    return type.superName.equals("java/lang/Enum");
  }

  private static String getEntryHookName(ClassNode type, MethodNode method) {
    if (method.name.equals("<init>")) return "initializeInConstructor";
    return isEnum(type) && method.name.equals("values")
        ? "initializeInValues"
        : "ensureInitialized";
  }

  void instrumentMethod(ClassNode type, MethodNode method) {
    InsnList code = method.instructions;
    ClassNode currentClass = program.classes.get(type.name);
    boolean initializesCurrentClass =
        (method.access & ACC_STATIC) != 0 || method.name.equals("<init>");
    for (AbstractInsnNode instruction : code.toArray()) {
      int opcode = instruction.getOpcode();
      if (opcode == NEW) {
        code.insertBefore(
            instruction,
            buildInitializationCheck(program.classes.get(((TypeInsnNode) instruction).desc)));
      } else if (opcode == GETSTATIC || opcode == PUTSTATIC) {
        FieldInsnNode field = (FieldInsnNode) instruction;
        ClassNode declaringClass = program.findDeclaringClass(field.owner, field.name, field.desc);
        if (declaringClass == null
            || declaringClass.fields.stream()
                .noneMatch(f -> f.name.equals(field.name) && isStaticVariable(f))) continue;
        if (declaringClass != currentClass || !initializesCurrentClass)
          code.insertBefore(field, buildInitializationCheck(declaringClass));
      } else if (opcode == INVOKEDYNAMIC) {
        InvokeDynamicInsnNode lambda = (InvokeDynamicInsnNode) instruction;
        code.insertBefore(lambda, buildInterfaceChecks(lambda));
        if (!lambda.desc.startsWith("()")) continue;
        code.insert(
            lambda,
            buildCode(
                pushInt(lambdaCount++),
                callHook("StaticState.getLambdaInstance", "(" + OBJECT + "I)" + OBJECT)));
      } else if (instruction instanceof MethodInsnNode) {
        instrumentEnumReader(code, (MethodInsnNode) instruction);
      }
    }
    if (method.name.equals("<clinit>")) {
      method.name = INITIALIZER_NAME;
      method.access = GENERATED_ACCESS | method.access & ACC_STRICT;
    } else if (initializesCurrentClass && !method.name.startsWith(MethodReferences.BRIDGE_PREFIX)) {
      code.insert(buildInitializationCheck(currentClass, getEntryHookName(currentClass, method)));
    }
  }

  /** Generates the subclass of StaticState for this program. */
  ClassNode generateStateClass() {
    ClassNode stateClass = new ClassNode();
    stateClass.visit(V1_8, ACC_PUBLIC, STATE_CLASS_NAME, null, HOOK_PACKAGE + "StaticState", null);
    AbstractInsnNode superCall =
        new MethodInsnNode(INVOKESPECIAL, stateClass.superName, "<init>", "()V", false);
    addMethod(stateClass, "<init>", "()V", buildCode(new VarInsnNode(ALOAD, 0), superCall));
    addMethod(
        stateClass,
        "clearFields",
        "(I)V",
        buildClassSwitch(type -> invokeGenerated(type, CLEAR_METHOD_NAME)));
    addMethod(
        stateClass,
        "runInitializer",
        "(I)V",
        buildClassSwitch(StaticStateInstrumenter::invokeInitializer));
    String descriptor = "([Ljava/lang/String;)V";
    ClassNode main = program.classes.get("Main");
    InsnList start = buildInitializationCheck(main);
    start.add(
        buildCode(
            new VarInsnNode(ALOAD, 1),
            new MethodInsnNode(INVOKESTATIC, "Main", "main", descriptor, isInterface(main))));
    addMethod(stateClass, "runMain", descriptor, start);
    return stateClass;
  }

  /**
   * Adds the method that sets the static fields of `type` to their defaults. The fields keep their
   * class and name, which show in the messages of NullPointerExceptions.
   */
  static void makeResettable(ClassNode type) {
    MethodNode clear = new MethodNode(GENERATED_ACCESS, CLEAR_METHOD_NAME, "()V", null, null);
    int[] zeros = {ICONST_0, LCONST_0, FCONST_0, DCONST_0, ACONST_NULL};
    for (FieldNode field : type.fields) {
      if (!isStaticVariable(field)) continue;
      field.access &= ~ACC_FINAL;
      clear.visitInsn(zeros[Type.getType(field.desc).getOpcode(ILOAD) - ILOAD]);
      clear.visitFieldInsn(PUTSTATIC, type.name, field.name, field.desc);
    }
    clear.visitInsn(RETURN);
    type.methods.add(clear);
  }

  private static InsnList invokeGenerated(ClassNode type, String methodName) {
    return buildCode(
        new MethodInsnNode(INVOKESTATIC, type.name, methodName, "()V", isInterface(type)));
  }

  private static InsnList invokeInitializer(ClassNode type) {
    return hasInitializer(type) ? invokeGenerated(type, INITIALIZER_NAME) : buildCode();
  }

  private InsnList buildClassSwitch(Function<ClassNode, InsnList> body) {
    LabelNode end = new LabelNode();
    TableSwitchInsnNode switchInstruction = new TableSwitchInsnNode(0, classes.size() - 1, end);
    InsnList code = buildCode(new VarInsnNode(ILOAD, 1), switchInstruction);
    for (ClassNode type : classes) {
      LabelNode start = new LabelNode();
      switchInstruction.labels.add(start);
      code.add(start);
      code.add(body.apply(type));
      code.add(new InsnNode(RETURN));
    }
    code.add(end);
    return code;
  }

  private static void addMethod(
      ClassNode stateClass, String name, String descriptor, InsnList body) {
    MethodNode method = new MethodNode(ACC_PUBLIC, name, descriptor, null, null);
    method.instructions.add(body);
    method.instructions.add(new InsnNode(RETURN));
    stateClass.methods.add(method);
  }

  StaticState loadStaticState(ClassLoader loader) {
    try {
      StaticState staticState =
          (StaticState) loader.loadClass(STATE_CLASS_NAME).getConstructor().newInstance();
      staticState.prerequisites = new int[classes.size()][];
      staticState.classNames = new String[classes.size()];
      for (int id = 0; id < classes.size(); id++) {
        ClassNode type = classes.get(id);
        staticState.prerequisites[id] =
            findPrerequisites(type).stream().mapToInt(classes::indexOf).toArray();
        staticState.classNames[id] = type.name.replace('/', '.');
      }
      staticState.enumIds =
          classes.stream()
              .filter(StaticStateInstrumenter::isEnum)
              .mapToInt(classes::indexOf)
              .toArray();
      staticState.enums = new Class<?>[staticState.enumIds.length];
      for (int i = 0; i < staticState.enums.length; i++)
        staticState.enums[i] = loader.loadClass(staticState.classNames[staticState.enumIds[i]]);
      staticState.lambdas = new Object[lambdaCount];
      return staticState;
    } catch (ReflectiveOperationException exception) {
      throw new IllegalStateException(exception);
    }
  }
}
