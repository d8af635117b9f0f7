package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.org.objectweb.asm.tree.*;

/** Reports to EdgeCoverage each method entry, side of a jump, case of a switch and handler. */
final class EdgeInstrumenter {
  int edgeCount;

  /** Runs after LimitInstrumenter, which would charge fuel for the jumps that this adds. */
  void instrumentMethod(MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction instanceof TableSwitchInsnNode) {
        TableSwitchInsnNode table = (TableSwitchInsnNode) instruction;
        table.dflt = instrumentCases(code, table, table.labels, table.dflt);
      } else if (instruction instanceof LookupSwitchInsnNode) {
        LookupSwitchInsnNode lookup = (LookupSwitchInsnNode) instruction;
        lookup.dflt = instrumentCases(code, lookup, lookup.labels, lookup.dflt);
      } else if (instruction instanceof JumpInsnNode && instruction.getOpcode() != GOTO) {
        instrumentJump(code, (JumpInsnNode) instruction);
      }
    }
    Set<LabelNode> handlers = new LinkedHashSet<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) handlers.add(block.handler);
    for (LabelNode handler : handlers) {
      code.insert(handler, createProbe("recordEdge"));
      code.insert(
          handler,
          buildCode(DUP, callHook("EdgeCoverage.recordThrow", "(Ljava/lang/Throwable;)V")));
    }
    code.insert(createProbe("recordEntry"));
  }

  private InsnList createProbe(String hookName) {
    return buildCode(pushInt(edgeCount++), callHook("EdgeCoverage." + hookName, "(I)V"));
  }

  private InsnList createTrampoline(LabelNode target) {
    InsnList trampoline = createProbe("recordEdge");
    trampoline.add(new JumpInsnNode(GOTO, target));
    return trampoline;
  }

  /** Negates the jump, so that each side has its own probe. */
  private void instrumentJump(InsnList code, JumpInsnNode jump) {
    LabelNode fallThrough = new LabelNode();
    InsnList sides = createTrampoline(jump.label);
    sides.add(fallThrough);
    sides.add(createProbe("recordEdge"));
    code.insert(jump, sides);
    int opcode = jump.getOpcode();
    jump.setOpcode(opcode >= IFNULL ? opcode ^ 1 : ((opcode + 1) ^ 1) - 1);
    jump.label = fallThrough;
  }

  /** Redirects `labels` to trampolines, and returns the trampoline for `defaultLabel`. */
  private LabelNode instrumentCases(
      InsnList code,
      AbstractInsnNode switchInstruction,
      List<LabelNode> labels,
      LabelNode defaultLabel) {
    Map<LabelNode, LabelNode> trampolines = new HashMap<>();
    labels.add(defaultLabel);
    for (int i = 0; i < labels.size(); i++) {
      LabelNode target = labels.get(i);
      if (!trampolines.containsKey(target)) {
        trampolines.put(target, new LabelNode());
        code.insert(switchInstruction, createTrampoline(target));
        code.insert(switchInstruction, trampolines.get(target));
      }
      labels.set(i, trampolines.get(target));
    }
    return labels.remove(labels.size() - 1);
  }
}
