package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.hooks.UnstableObjects;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.*;

/**
 * Reports calls of hashCode and toString on UnstableObjects. The program may hold and pass them
 * freely. Each value is checked where the JDK can get it as an Object: as an argument, an array
 * element, an inherited field or the result of a callback. Hashes matter only in a program that
 * hashes at all.
 */
final class IdentityInstrumenter {
  private static final Pattern HASHING_MEMBERS =
      Pattern.compile("[Hh]ash|toSet|to(Concurrent)?Map|groupingBy|distinct");

  /** Methods that neither keep their arguments nor call hashCode or toString on them. */
  private static final Pattern COMPARING_METHODS =
      Pattern.compile(
          "java/.*\\.(equals|deepEquals|compareTo|requireNonNull|isNull|nonNull|isInstance|cast)");

  /** Methods that only call toString on their arguments. */
  private static final Pattern PRINTING_METHODS =
      Pattern.compile(
          "java/(lang/(String\\w*|AssertionError)|io/Print\\w+)\\..*|java/util/\\w+s\\.(deepT|t)oString");

  /** Methods that give the text of their receiver. */
  private static final Pattern TEXT_METHODS =
      Pattern.compile(
          "(?!java/lang/String).*\\.toString|java/lang/Class\\.get\\w*Name|.*\\.get(Localized)?Message");

  /** Methods that may put the text of a cause or a class into the message of an exception. */
  private static final Pattern MESSAGE_BUILDING_METHODS =
      Pattern.compile(
          "(?!java/(lang|io)/\\w+\\.<init>\\(Ljava/lang/String;Ljava/lang/Throwable;)"
              + "java/.*<init>.*Ljava/lang/(Throwable|Exception|Error|Class);.*|.*\\.initCause.*");

  private static final Pattern ERASED_TYPE = Pattern.compile("\\[*Ljava/lang/(Object|Enum);");
  private static final Pattern BOXING = Pattern.compile("java/lang/\\w+\\.valueOf");
  private static final String CHECK_TEXT = "DeterminismChecks.checkText";
  private static final String CHECK_TEXT_AND_HASH = "DeterminismChecks.checkTextAndHash";

  private final CompiledProgram program;

  /** The names of the methods that lambdas and method references call. */
  private final Set<String> callbackNames = new HashSet<>();

  private boolean usesHashes;

  IdentityInstrumenter(CompiledProgram program) {
    this.program = program;
    for (ClassNode type : program.classes.values()) {
      for (MethodNode method : type.methods) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
          if (instruction instanceof InvokeDynamicInsnNode) {
            InvokeDynamicInsnNode lambda = (InvokeDynamicInsnNode) instruction;
            if (exposesResult(lambda))
              callbackNames.add(MethodReferences.createTargetCall(lambda).name);
          } else if (instruction instanceof MethodInsnNode) {
            usesHashes |=
                HASHING_MEMBERS.matcher(getQualifiedName((MethodInsnNode) instruction)).find();
          }
        }
      }
    }
  }

  /** The JDK only iterates over the result of an Iterable. */
  private static boolean exposesResult(InvokeDynamicInsnNode lambda) {
    return ((Type) lambda.bsmArgs[0]).getReturnType().getSort() != Type.VOID
        && !lambda.desc.endsWith(")Ljava/lang/Iterable;");
  }

  void instrumentMethod(ClassNode type, MethodNode method) {
    boolean isCallback =
        callbackNames.contains(method.name)
            || (method.access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC
                && isErased(Type.getReturnType(method.desc));
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof MethodInsnNode) {
        guardCall(method, (MethodInsnNode) instruction);
      } else if (opcode == ARETURN && isCallback
          || opcode == PUTFIELD && isErasedJdkField((FieldInsnNode) instruction)
          || opcode == AASTORE && !pushesLiteral(instruction.getPrevious())) {
        guardTopOfStack(method, instruction, getEscapeCheck());
      }
    }
  }

  private void guardCall(MethodNode method, MethodInsnNode call) {
    if (usesHashes && UnstableObjects.INDIRECT_SOURCES.matcher(getQualifiedName(call)).matches())
      method.instructions.insertBefore(call, reportDisallowedUse(UnstableObjects.IDENTITY_HASH));
    Type[] parameters = Type.getArgumentTypes(call.desc);
    if (parameters.length == 0) {
      if (call.getOpcode() != INVOKESTATIC) guardTopOfStack(method, call, getReceiverCheck(call));
      return;
    }
    int[] slots = null;
    for (int i = 0; i < parameters.length; i++) {
      String check = getArgumentCheck(call, parameters[i]);
      if (check == null) continue;
      if (i == parameters.length - 1) {
        guardTopOfStack(method, call, check);
      } else {
        if (slots == null) slots = spillOperands(method, call, parameters);
        method.instructions.insertBefore(
            call, buildCode(new VarInsnNode(ALOAD, slots[i]), callCheck(check)));
      }
    }
  }

  private static void guardTopOfStack(MethodNode method, AbstractInsnNode use, String check) {
    if (check != null) method.instructions.insertBefore(use, buildCode(DUP, callCheck(check)));
  }

  private static AbstractInsnNode callCheck(String check) {
    return callHook(check, "(" + OBJECT + ")V");
  }

  private String getEscapeCheck() {
    return usesHashes ? CHECK_TEXT_AND_HASH : CHECK_TEXT;
  }

  private static String getReceiverCheck(MethodInsnNode call) {
    if (call.name.equals("hashCode")) return CHECK_TEXT_AND_HASH;
    return TEXT_METHODS.matcher(getQualifiedName(call)).matches() ? CHECK_TEXT : null;
  }

  private String getArgumentCheck(MethodInsnNode call, Type parameter) {
    if (parameter.getSort() < Type.ARRAY) return null;
    if (call.owner.equals("java/util/EnumSet") && parameter.equals(Type.getType(Class.class)))
      return usesHashes ? "DeterminismChecks.checkEnumType" : null;
    String name = getQualifiedName(call);
    if (MESSAGE_BUILDING_METHODS.matcher(name + call.desc).matches()) return CHECK_TEXT;
    if (!isErased(parameter)
        || !program.mayReachJdk(call)
        || COMPARING_METHODS.matcher(name).matches()) return null;
    return PRINTING_METHODS.matcher(name).matches() ? CHECK_TEXT : getEscapeCheck();
  }

  /** Whether the JDK declares the field, with a type that can hold any unstable object. */
  private boolean isErasedJdkField(FieldInsnNode access) {
    if (!isErased(Type.getType(access.desc))) return false;
    String owner = access.owner;
    for (ClassNode type; (type = program.classes.get(owner)) != null; owner = type.superName) {
      if (type.fields.stream().anyMatch(field -> field.name.equals(access.name))) return false;
    }
    return true;
  }

  /** Checking each element of a large array initializer could make its method too large. */
  private static boolean pushesLiteral(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode == LDC) return ((LdcInsnNode) instruction).cst instanceof String;
    if (opcode != INVOKESTATIC) return opcode >= IASTORE && opcode <= SASTORE;
    MethodInsnNode call = (MethodInsnNode) instruction;
    return BOXING.matcher(getQualifiedName(call)).matches() && !call.desc.startsWith("(L");
  }

  private static boolean isErased(Type type) {
    return ERASED_TYPE.matcher(type.getDescriptor()).matches();
  }

  private static String getQualifiedName(MethodInsnNode call) {
    return call.owner + "." + call.name;
  }
}
