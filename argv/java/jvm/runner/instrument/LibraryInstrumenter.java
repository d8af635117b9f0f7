package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.hooks.LooseMath;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.*;

/**
 * Instruments uses of the JDK: members that are not on the allow-list, exits, loosely specified
 * methods of Math, and the arguments for which an allowed member is not deterministic.
 */
final class LibraryInstrumenter {
  private static final String LOOSE_MATH = HOOK_PACKAGE + "LooseMath";
  private static final Set<String> LOOSE_METHOD_NAMES = new HashSet<>();
  private static final String STREAM_SUPPORT = "java/util/stream/StreamSupport";

  /** Methods that expose the bits of their last parameter, as `owner.name` and descriptor. */
  private static final Pattern RAW_BITS =
      Pattern.compile(
          "java/(lang/(\\w+\\.\\w+ToRaw\\w+|Math\\.copySign)|nio/\\w+\\.put\\w*)\\(\\w*[FD]\\).*");

  private static final Pattern PROPERTY_ACCESS =
      Pattern.compile(
          "java/lang/System\\.(get|set|clear)Property"
              + "|java/lang/(Integer\\.getInteger|Long\\.getLong)");
  private static final Pattern REFLECTIVE_ACCESS =
      Pattern.compile(
          "java/lang/(reflect/(Method\\.invoke|Constructor\\.newInstance|Field\\.get)|Class\\.newInstance)");

  static {
    for (Method method : LooseMath.class.getDeclaredMethods())
      LOOSE_METHOD_NAMES.add(method.getName());
  }

  private final CompiledProgram program;

  LibraryInstrumenter(CompiledProgram program) {
    this.program = program;
  }

  void instrumentMethod(ClassNode type, MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction instanceof FieldInsnNode) {
        FieldInsnNode field = (FieldInsnNode) instruction;
        guardDisallowedMember(code, field, field.owner, field.name, field.desc);
      } else if (instruction instanceof MethodInsnNode) {
        instrumentCall(method, (MethodInsnNode) instruction);
      }
    }
    if (isFinalizer(method)) method.name = "finalize$"; // it would run during some later run
    boolean hasFinalizer =
        program.classes.get(type.name).methods.stream().anyMatch(LibraryInstrumenter::isFinalizer);
    if (hasFinalizer && method.name.equals("<init>")) code.insert(reportDisallowedUse("finalize"));
  }

  private static boolean isFinalizer(MethodNode method) {
    return method.name.equals("finalize") && method.desc.equals("()V");
  }

  private void instrumentCall(MethodNode method, MethodInsnNode call) {
    InsnList code = method.instructions;
    guardDisallowedMember(code, call, call.owner, call.name, call.desc);
    String name = call.owner + "." + call.name;
    if (name.equals("java/lang/Class.desiredAssertionStatus")) {
      code.insertBefore(call, reportDisallowedUse("java.lang.Class.desiredAssertionStatus"));
    } else if (name.equals("java/lang/System.exit")
        || name.equals("java/lang/Runtime.exit")
        || name.equals("java/lang/Runtime.halt")) {
      code.insertBefore(call, callHook("RunState.stopAtExit", "()V"));
    } else if (call.owner.equals(STREAM_SUPPORT)) {
      code.insertBefore(
          call, buildCode(DUP, callHook("DeterminismChecks.checkSequential", "(Z)V")));
    } else if (RAW_BITS.matcher(name + call.desc).matches()) {
      code.insertBefore(call, call.desc.contains("F)") ? buildCode(DUP, F2D) : buildCode(DUP2));
      code.insertBefore(call, callHook("DeterminismChecks.checkNotNaN", "(D)V"));
    } else if (PROPERTY_ACCESS.matcher(name).matches()) {
      guardFirstOperand(method, call, "DeterminismChecks.checkPropertyUnset");
    } else if (REFLECTIVE_ACCESS.matcher(name).matches()) {
      guardFirstOperand(method, call, "DeterminismChecks.checkReflectionTarget");
    } else if (isLoose(call.owner, call.name)) {
      call.owner = LOOSE_MATH;
    }
  }

  /** Passes the receiver of `call`, or the first argument of a static call, to `check`. */
  private static void guardFirstOperand(MethodNode method, MethodInsnNode call, String check) {
    List<Type> operands = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(call.desc)));
    if (call.getOpcode() != INVOKESTATIC) operands.add(0, Type.getObjectType(call.owner));
    int slot = spillOperands(method, call, operands.toArray(new Type[0]))[0];
    method.instructions.insertBefore(
        call, buildCode(new VarInsnNode(ALOAD, slot), callHook(check, "(" + OBJECT + ")V")));
  }

  private static boolean isLoose(String owner, String name) {
    return owner.equals("java/lang/Math") && LOOSE_METHOD_NAMES.contains(name);
  }

  private void guardDisallowedMember(
      InsnList code, AbstractInsnNode use, String owner, String name, String descriptor) {
    String member = owner.replace('/', '.') + "." + name;
    if (program.disallowedMembers.contains(member + ":" + descriptor))
      code.insertBefore(use, reportDisallowedUse(member));
  }
}
