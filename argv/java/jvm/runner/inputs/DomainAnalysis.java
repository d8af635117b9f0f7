package argv.runner.inputs;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.inputs.SymbolicPath.Term;
import argv.shared.Constants;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import jdk.internal.org.objectweb.asm.tree.*;

/**
 * Finds the domain of a nondet call by symbolic execution of the code after it.
 *
 * <p>A value is excluded only if it certainly reaches `assume(false)` through instructions that
 * have no side effect and cannot throw. The values that reach any other instruction are retained.
 */
final class DomainAnalysis {
  private static final int MAX_STEPS = 20_000;

  private final NondetCall call;
  private final InsnList code;

  /** Whether this pass has no bound values and only discovers which variables must be bound. */
  final boolean isDiscoveryPass;

  private final Map<String, Object> boundValues = new HashMap<>();
  private final Map<String, AbstractInsnNode> loads = new HashMap<>();
  private final PriorityQueue<SymbolicPath> pendingPaths =
      new PriorityQueue<>(Comparator.comparingInt(p -> p.nextIndex));
  private final List<SymbolicPath> retainedPaths = new ArrayList<>();
  private final Object input;
  private boolean reachedAssumption;

  DomainAnalysis(NondetCall call, Object[] values) {
    this.call = call;
    code = call.method.instructions;
    isDiscoveryPass = values == null;
    if (!isDiscoveryPass)
      for (String name : call.boundVariables.keySet())
        boundValues.put(name, values[boundValues.size()]);
    InputType type = call.type;
    input = type == InputType.STRING ? SymbolicPath.STRING_INPUT : (Term) type::toStackValue;
    if (type.isFloatingPoint()) {
      long infinityKey = type.toKey(Double.POSITIVE_INFINITY);
      addInitialPath(type.min, ~infinityKey - 1);
      addInitialPath(~infinityKey, infinityKey);
      addInitialPath(infinityKey + 1, type.max);
    } else {
      addInitialPath(type.min, type.max);
    }
    for (int stepCount = 0; !pendingPaths.isEmpty(); stepCount++) {
      SymbolicPath path = pendingPaths.poll();
      if (stepCount > MAX_STEPS || !executeInstruction(path, code.get(path.nextIndex++)))
        retainedPaths.add(path);
    }
  }

  private void addInitialPath(long low, long high) {
    boolean onStack = call.reloadInstructions.isEmpty();
    SymbolicPath path = new SymbolicPath(call.index + (onStack ? 1 : 2), low, high);
    pendingPaths.add(onStack ? path.push(input) : path);
  }

  boolean reachesAssumption() {
    return reachedAssumption;
  }

  Domain getDomain() {
    return SymbolicPath.createDomain(call.type, retainedPaths);
  }

  /** Adds `path` to the worklist. Always returns true. */
  boolean resumePath(SymbolicPath path) {
    return pendingPaths.add(path);
  }

  /** Executes `instruction`, or returns false if it is not supported. */
  private boolean executeInstruction(SymbolicPath path, AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode < 0) return resumePath(path);
    if (reloadsInput(path, instruction)) {
      path.nextIndex += call.reloadInstructions.size() - 1;
      return resumePath(path.push(input));
    }
    Object constant = Arithmetic.getConstant(instruction);
    if (constant != null) return resumePath(path.push(constant));
    if (instruction instanceof VarInsnNode)
      return executeVariableAccess(path, instruction, opcode < ISTORE);
    if (opcode == GETSTATIC || opcode == PUTSTATIC) {
      return call.isSafeToAccess((FieldInsnNode) instruction)
          && executeVariableAccess(path, instruction, opcode == GETSTATIC);
    }
    if (instruction instanceof JumpInsnNode) return executeJump(path, (JumpInsnNode) instruction);
    if (instruction instanceof MethodInsnNode)
      return executeCall(path, (MethodInsnNode) instruction);
    if (opcode >= LCMP && opcode <= DCMPG) {
      int nanResult = opcode == FCMPG || opcode == DCMPG ? 1 : -1;
      compareOperands(path, nanResult, (part, sign) -> resumePath(part.push(sign)));
      return true;
    }
    return SymbolicOperations.executeInstruction(this, path, opcode);
  }

  private boolean reloadsInput(SymbolicPath path, AbstractInsnNode instruction) {
    for (AbstractInsnNode expected : call.reloadInstructions) {
      if (instruction == null || instruction.getOpcode() != expected.getOpcode()) return false;
      String name = getVariableName(expected);
      if (!name.equals(getVariableName(instruction)) || path.storedVariables.containsKey(name))
        return false;
      if (!Objects.equals(Arithmetic.getConstant(expected), Arithmetic.getConstant(instruction)))
        return false;
      instruction = instruction.getNext();
    }
    return !call.reloadInstructions.isEmpty();
  }

  private static String getVariableName(AbstractInsnNode access) {
    if (access instanceof VarInsnNode) return String.valueOf(((VarInsnNode) access).var);
    if (!(access instanceof FieldInsnNode)) return "";
    return ((FieldInsnNode) access).owner + "." + ((FieldInsnNode) access).name;
  }

  private boolean executeVariableAccess(
      SymbolicPath path, AbstractInsnNode access, boolean isLoad) {
    String name = getVariableName(access);
    if (!isLoad) {
      path.storedVariables.put(name, path.pop());
      return resumePath(path);
    }
    if (path.storedVariables.containsKey(name))
      return resumePath(path.push(path.storedVariables.get(name)));
    path.readVariables.add(name);
    loads.put(name, access);
    return resumePath(path.push(boundValues.getOrDefault(name, SymbolicPath.UNKNOWN)));
  }

  private boolean executeJump(SymbolicPath path, JumpInsnNode jump) {
    int opcode = jump.getOpcode();
    int target = code.indexOf(jump.label);
    if (target < path.nextIndex || opcode == IF_ACMPEQ || opcode == IF_ACMPNE) return false;
    if (opcode == GOTO) return resumePath(movePath(path, target));
    if (opcode == IFNULL || opcode == IFNONNULL) {
      Object object = path.pop();
      path.push(object == SymbolicPath.UNKNOWN ? object : (Object) 1);
    }
    if (opcode < IF_ICMPEQ || opcode >= IFNULL) path.push(0);
    int condition = IFEQ + (opcode >= IFNULL ? opcode - IFNULL : (opcode - IFEQ) % 6);
    compareOperands(
        path,
        0,
        (part, sign) -> {
          if (sign == SymbolicPath.UNKNOWN) resumePath(movePath(part.copy(), target));
          boolean taken =
              sign != SymbolicPath.UNKNOWN && Arithmetic.isJumpTaken(condition, (Integer) sign);
          resumePath(taken ? movePath(part, target) : part);
        });
    return true;
  }

  private static SymbolicPath movePath(SymbolicPath path, int target) {
    path.nextIndex = target;
    return path;
  }

  /**
   * Pops two numbers and calls `continuation` with each part of `path` and the sign of their
   * difference.
   */
  void compareOperands(
      SymbolicPath path, int nanResult, BiConsumer<SymbolicPath, Object> continuation) {
    Object right = path.pop();
    Object left = path.pop();
    if (left instanceof Number && right instanceof Number) {
      continuation.accept(path, Arithmetic.compare((Number) left, (Number) right, nanResult));
    } else if (left instanceof Term && right instanceof Number) {
      splitBySign(path, (Term) left, (Number) right, 1, nanResult, continuation);
    } else if (left instanceof Number && right instanceof Term) {
      splitBySign(path, (Term) right, (Number) left, -1, -nanResult, continuation);
    } else {
      continuation.accept(path, SymbolicPath.UNKNOWN);
    }
  }

  private static void splitBySign(
      SymbolicPath path,
      Term term,
      Number limit,
      int direction,
      int nanResult,
      BiConsumer<SymbolicPath, Object> continuation) {
    for (SymbolicPath part :
        path.splitRange(term, value -> Arithmetic.compare(value, limit, nanResult))) {
      continuation.accept(
          part, direction * Arithmetic.compare(term.evaluate(part.minKey), limit, nanResult));
    }
  }

  private boolean executeCall(SymbolicPath path, MethodInsnNode method) {
    if (NondetCall.getInputType(method) != null)
      return !path.passedAssumption && resumePath(path.push(SymbolicPath.UNKNOWN));
    if (!method.owner.equals(Constants.VERIFIER))
      return SymbolicOperations.executeCall(this, path, method);
    if (!method.name.equals("assume")) return false;
    reachedAssumption = path.passedAssumption = true;
    for (String name : path.readVariables) {
      if (isDiscoveryPass && call.boundVariables.size() < InputSite.MAX_BOUND_VARIABLES)
        call.boundVariables.put(name, loads.get(name));
    }
    compareOperands(
        path.push(0),
        0,
        (part, sign) -> {
          if (!sign.equals(0)) resumePath(part);
        });
    return true;
  }
}
