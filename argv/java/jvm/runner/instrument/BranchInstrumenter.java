package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.hooks.BranchTrace.Branch;
import argv.runner.hooks.BranchTrace.OperandType;
import argv.runner.hooks.ObjectDistance;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.tree.*;

/**
 * Reports to BranchTrace the operands of jumps, switches, divisions, array reads and comparison
 * methods.
 */
final class BranchInstrumenter {
  private static final int MAX_CASES = 64;
  private static final String OBJECT_HOOK_DESCRIPTOR = "(" + OBJECT + OBJECT + "I)V";
  private static final Pattern OBJECT_TEST_DESCRIPTOR = Pattern.compile("\\(L[^;]+;\\)[ZI]");

  final List<Branch> branches = new ArrayList<>();
  final List<Map.Entry<String, Integer>> lines = new ArrayList<>();

  private final CompiledProgram program;
  private boolean inAssertion;

  BranchInstrumenter(CompiledProgram program) {
    this.program = program;
  }

  void instrumentMethod(MethodNode method, Set<AbstractInsnNode> assertionInstructions) {
    InsnList code = method.instructions;
    AbstractInsnNode handledInstruction = null;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction == handledInstruction) continue;
      inAssertion = assertionInstructions.contains(instruction);
      int opcode = instruction.getOpcode();
      if (opcode >= LCMP && opcode <= DCMPG) {
        handledInstruction = getNextInstruction(instruction);
        code.insertBefore(instruction, buildComparison(opcode, handledInstruction.getOpcode()));
        code.remove(instruction);
      } else if (AssertionInstrumenter.accessesDisabledFlag(program, instruction, GETSTATIC)) {
        handledInstruction =
            instruction.getNext(); // the assertion flag is not a branch of the program
      } else {
        code.insertBefore(instruction, buildProbe(instruction, opcode));
      }
    }
  }

  void instrumentLines(String sourcePath, MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (!(instruction instanceof LineNumberNode) || getNextInstruction(instruction) == null)
        continue;
      method.instructions.insert(
          instruction,
          buildCode(pushInt(lines.size()), callHook("BranchTrace.recordLine", "(I)V")));
      lines.add(new SimpleEntry<>(sourcePath, ((LineNumberNode) instruction).line));
    }
  }

  private AbstractInsnNode registerBranch(
      int condition, OperandType operandType, boolean implicit) {
    Branch branch = new Branch();
    branch.condition = condition;
    branch.operandType = operandType;
    branch.inAssertion = inAssertion && !implicit;
    branch.implicit = implicit;
    branches.add(branch);
    return pushInt(branches.size() - 1);
  }

  /** Builds an equivalent replacement for one of `LCMP` to `DCMPG`. */
  private InsnList buildComparison(int opcode, int jumpOpcode) {
    int condition = jumpOpcode >= IFEQ && jumpOpcode <= IFLE ? jumpOpcode : IFEQ;
    if (opcode == LCMP)
      return buildCode(
          registerBranch(condition, OperandType.INTEGER, false),
          callHook("BranchTrace.compareLongs", "(JJI)I"));
    int nanResult = opcode == FCMPG || opcode == DCMPG ? ICONST_1 : ICONST_M1;
    AbstractInsnNode hook =
        opcode <= FCMPG
            ? callHook("BranchTrace.compareFloats", "(FFII)I")
            : callHook("BranchTrace.compareDoubles", "(DDII)I");
    return buildCode(nanResult, registerBranch(condition, OperandType.FLOATING_POINT, false), hook);
  }

  private InsnList buildConstantComparison(int constant, int condition, boolean implicit) {
    return buildCode(
        DUP,
        pushInt(constant),
        registerBranch(condition, OperandType.INTEGER, implicit),
        callHook("BranchTrace.compareInts", "(III)V"));
  }

  private InsnList buildProbe(AbstractInsnNode instruction, int opcode) {
    if (opcode >= IFEQ && opcode <= IFLE) return buildConstantComparison(0, opcode, false);
    if (opcode >= IF_ICMPEQ && opcode <= IF_ICMPLE) {
      return buildCode(
          DUP2,
          registerBranch(opcode - IF_ICMPEQ + IFEQ, OperandType.INTEGER, false),
          callHook("BranchTrace.compareInts", "(III)V"));
    }
    if (opcode == IF_ACMPEQ || opcode == IF_ACMPNE) {
      return buildCode(
          DUP2,
          registerBranch(IFEQ, OperandType.OBJECT, false),
          callHook("BranchTrace.compareReferences", OBJECT_HOOK_DESCRIPTOR));
    }
    if (opcode == IFNULL || opcode == IFNONNULL) {
      return buildCode(
          DUP,
          ACONST_NULL,
          registerBranch(IFEQ, OperandType.OBJECT, false),
          callHook("BranchTrace.compareReferences", OBJECT_HOOK_DESCRIPTOR));
    }
    if (opcode == IDIV || opcode == IREM) return buildConstantComparison(0, IFEQ, true);
    if (opcode == LDIV || opcode == LREM) {
      return buildCode(
          DUP2,
          LCONST_0,
          registerBranch(IFEQ, OperandType.INTEGER, true),
          callHook("BranchTrace.compareLongs", "(JJI)I"),
          POP);
    }
    if (opcode >= IALOAD && opcode <= SALOAD) {
      InsnList code = buildConstantComparison(0, IFLT, true);
      code.add(
          buildCode(
              DUP2,
              registerBranch(IFGE, OperandType.INTEGER, true),
              callHook("BranchTrace.compareIndex", "(" + OBJECT + "II)V")));
      return code;
    }
    if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) return buildCaseProbes(instruction);
    return instruction instanceof MethodInsnNode
        ? buildObjectProbe((MethodInsnNode) instruction)
        : buildCode();
  }

  private InsnList buildCaseProbes(AbstractInsnNode switchInstruction) {
    List<Integer> keys = new ArrayList<>();
    if (switchInstruction instanceof LookupSwitchInsnNode) {
      keys.addAll(((LookupSwitchInsnNode) switchInstruction).keys);
    } else {
      TableSwitchInsnNode table = (TableSwitchInsnNode) switchInstruction;
      for (int i = 0; i < table.labels.size(); i++)
        if (table.labels.get(i) != table.dflt) keys.add(table.min + i);
    }
    InsnList code = buildCode();
    for (int key : keys.subList(0, Math.min(keys.size(), MAX_CASES)))
      code.add(buildConstantComparison(key, IFEQ, false));
    return code;
  }

  private InsnList buildObjectProbe(MethodInsnNode call) {
    int condition = ObjectDistance.getCondition(call.name);
    boolean comparesTwoObjects =
        call.getOpcode() == INVOKESTATIC
            ? call.owner.equals("java/util/Objects")
            : call.owner.startsWith("java/lang/")
                && OBJECT_TEST_DESCRIPTOR.matcher(call.desc).matches();
    if (condition < 0 || !comparesTwoObjects || !program.isLibrary(call.owner)) return buildCode();
    return buildCode(
        DUP2,
        registerBranch(condition, OperandType.OBJECT, false),
        callHook("BranchTrace.compareObjects", OBJECT_HOOK_DESCRIPTOR));
  }
}
