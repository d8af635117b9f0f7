package argv.runner.instrument;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.*;

/** Builds bytecode, mainly calls to the classes of argv.runner.hooks. */
final class Instructions {
  static final String HOOK_PACKAGE = "argv/runner/hooks/";
  static final String OBJECT = "Ljava/lang/Object;";

  private Instructions() {}

  /** `name` has the form `Class.method`. */
  static AbstractInsnNode callHook(String name, String descriptor) {
    String[] parts = name.split("\\.");
    return new MethodInsnNode(INVOKESTATIC, HOOK_PACKAGE + parts[0], parts[1], descriptor, false);
  }

  static AbstractInsnNode accessHookField(int opcode, String name, String descriptor) {
    String[] parts = name.split("\\.");
    return new FieldInsnNode(opcode, HOOK_PACKAGE + parts[0], parts[1], descriptor);
  }

  static AbstractInsnNode pushInt(int value) {
    return value == (short) value ? new IntInsnNode(SIPUSH, value) : new LdcInsnNode(value);
  }

  /** Each part is an instruction, or the opcode of one without operands. */
  static InsnList buildCode(Object... parts) {
    InsnList code = new InsnList();
    for (Object part : parts) {
      code.add(part instanceof Integer ? new InsnNode((Integer) part) : (AbstractInsnNode) part);
    }
    return code;
  }

  static InsnList reportDisallowedUse(String description) {
    return buildCode(
        new LdcInsnNode(description),
        callHook("RunState.reportDisallowedUse", "(Ljava/lang/String;)V"));
  }

  /**
   * Copies the values of these types on top of the stack to new locals, and returns their slots.
   */
  static int[] spillOperands(MethodNode method, AbstractInsnNode position, Type... types) {
    int[] slots = new int[types.length];
    InsnList code = new InsnList();
    for (int i = 0; i < types.length; i++) {
      slots[i] = method.maxLocals;
      method.maxLocals += types[i].getSize();
      code.insert(new VarInsnNode(types[i].getOpcode(ISTORE), slots[i]));
      code.add(new VarInsnNode(types[i].getOpcode(ILOAD), slots[i]));
    }
    method.instructions.insertBefore(position, code);
    return slots;
  }

  /** The next instruction, past labels and line numbers. */
  static AbstractInsnNode getNextInstruction(AbstractInsnNode instruction) {
    do instruction = instruction.getNext();
    while (instruction != null && instruction.getOpcode() < 0);
    return instruction;
  }
}
