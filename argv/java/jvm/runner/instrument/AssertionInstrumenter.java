package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.tree.*;

/**
 * Lets each run enable or disable assert statements, and reports their failures. The flag stays a
 * static field that the class initializer sets, so assertions are enabled until that has run.
 */
final class AssertionInstrumenter {
  private static final String DISABLED_FLAG = "$assertionsDisabled";
  private static final String ASSERTION_ERROR = "java/lang/AssertionError";
  private static final Pattern PURE_CLASS =
      Pattern.compile(
          "java/lang/(Math|String|Boolean|Byte|Character|Short|Integer|Long|Float|Double)");
  private static final Pattern PURE_DESCRIPTOR =
      Pattern.compile("\\(([A-Z&&[^L]]|Ljava/lang/String;)*\\).*");

  private AssertionInstrumenter() {}

  /** A program may declare its own field of the same name, but no synthetic one. */
  static boolean accessesDisabledFlag(
      CompiledProgram program, AbstractInsnNode instruction, int opcode) {
    if (instruction.getOpcode() != opcode) return false;
    FieldInsnNode access = (FieldInsnNode) instruction;
    ClassNode owner = program.classes.get(access.owner);
    return access.name.equals(DISABLED_FLAG)
        && owner != null
        && owner.fields.stream()
            .anyMatch(
                field -> field.name.equals(DISABLED_FLAG) && (field.access & ACC_SYNTHETIC) != 0);
  }

  private static boolean createsAssertionError(AbstractInsnNode instruction) {
    return instruction.getOpcode() == NEW
        && ((TypeInsnNode) instruction).desc.equals(ASSERTION_ERROR);
  }

  /** The instructions of the condition that follows `fieldRead`, a read of the flag. */
  private static List<AbstractInsnNode> findConditionInstructions(AbstractInsnNode fieldRead) {
    List<AbstractInsnNode> condition = new ArrayList<>();
    AbstractInsnNode jump = fieldRead.getNext();
    // In a large method javac skips the assertion with `IFEQ condition; GOTO_W end`.
    if (jump.getOpcode() == IFEQ && jump.getNext().getOpcode() == GOTO) jump = jump.getNext();
    else if (jump.getOpcode() != IFNE) return condition;
    JumpInsnNode skip = (JumpInsnNode) jump;
    for (AbstractInsnNode next = skip; next != null && next != skip.label; next = next.getNext()) {
      if (createsAssertionError(next)) break;
      condition.add(next);
    }
    return condition;
  }

  /**
   * An exception in a condition is also an effect, but is detected at run time: see
   * RunResult.threw.
   */
  static boolean haveEffects(CompiledProgram program, ClassNode type, MethodNode method) {
    for (AbstractInsnNode fieldRead : method.instructions.toArray()) {
      if (!accessesDisabledFlag(program, fieldRead, GETSTATIC)) continue;
      for (AbstractInsnNode instruction : findConditionInstructions(fieldRead))
        if (hasEffect(type, instruction)) return true;
    }
    return false;
  }

  private static boolean hasEffect(ClassNode type, AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) instruction;
      boolean hasPureArguments =
          call.name.equals("equals") || PURE_DESCRIPTOR.matcher(call.desc).matches();
      return !hasPureArguments || !PURE_CLASS.matcher(call.owner).matches();
    }
    if (opcode == GETSTATIC) {
      FieldInsnNode fieldRead = (FieldInsnNode) instruction;
      return !fieldRead.owner.equals(type.name)
          || type.fields.stream().noneMatch(f -> f.name.equals(fieldRead.name));
    }
    boolean isStore =
        opcode >= ISTORE && opcode <= SASTORE || opcode == PUTFIELD || opcode == PUTSTATIC;
    return isStore || opcode == IINC || opcode == NEW || opcode == INVOKEDYNAMIC;
  }

  /** Returns the instructions of the method's conditions. */
  static Set<AbstractInsnNode> instrumentMethod(CompiledProgram program, MethodNode method) {
    Set<AbstractInsnNode> conditions = new HashSet<>();
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (accessesDisabledFlag(program, instruction, PUTSTATIC)) {
        replaceFlagValue(code, instruction);
      } else if (accessesDisabledFlag(program, instruction, GETSTATIC)) {
        List<AbstractInsnNode> condition = findConditionInstructions(instruction);
        conditions.addAll(condition);
        if (!condition.isEmpty())
          recordAssertionError(code, condition.get(condition.size() - 1).getNext());
      } else if (createsAssertionError(instruction) || isErrorConstructor(instruction)) {
        code.insertBefore(
            instruction,
            buildCode(ICONST_1, accessHookField(PUTSTATIC, "RunState.assertionFailed", "Z")));
      }
    }
    return conditions;
  }

  private static boolean isErrorConstructor(AbstractInsnNode instruction) {
    if (instruction.getOpcode() != INVOKESPECIAL) return false;
    MethodInsnNode call = (MethodInsnNode) instruction;
    return call.owner.equals(ASSERTION_ERROR) && call.name.equals("<init>");
  }

  /** Distinguishes the error of an assert statement from one that the program throws explicitly. */
  private static void recordAssertionError(InsnList code, AbstractInsnNode creation) {
    if (creation == null || !createsAssertionError(creation)) return;
    AbstractInsnNode end = creation;
    while (end != null && end.getOpcode() != ATHROW) end = end.getNext();
    if (end == null) return;
    code.insertBefore(
        end,
        buildCode(
            DUP, accessHookField(PUTSTATIC, "RunState.assertionError", "Ljava/lang/Throwable;")));
  }

  /** Replaces the value in `flag = !Outer.class.desiredAssertionStatus()`, but keeps labels. */
  private static void replaceFlagValue(InsnList code, AbstractInsnNode store) {
    AbstractInsnNode last = store.getPrevious();
    code.insertBefore(store, accessHookField(GETSTATIC, "RunState.assertionsOff", "Z"));
    while (true) {
      AbstractInsnNode previous = last.getPrevious();
      if (last.getOpcode() >= 0) code.remove(last);
      if (last.getOpcode() == LDC) return;
      last = previous;
    }
  }
}
