package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.*;

/**
 * Charges fuel for loops, calls and allocations, and prevents handlers from catching a StopError.
 */
final class LimitInstrumenter {
  private static final long LIBRARY_CALL_FUEL = 8;
  private static final long BUFFER_FUEL = 1000;
  private static final Pattern CONSTANT_TIME_METHODS =
      Pattern.compile(".*\\.(charAt|length|size|isEmpty|[a-z]+Value|<init>|abs|min|max|ordinal)");

  /** Constructors that allocate some kilobytes. */
  private static final Pattern BUFFER_CONSTRUCTORS =
      Pattern.compile("java/io/(Print|Buffered|InputStreamR|OutputStreamW)\\w+\\.<init>");

  /** Methods whose int arguments are sizes. */
  private static final Pattern ALLOCATING_METHODS =
      Pattern.compile(
          "java/(util/\\w+|lang/StringBu\\w+|io/\\w+)\\.<init>|java/util/BitSet\\.(set|flip)"
              + "|.*\\.(copyOf|copyOfRange|ensureCapacity|setLength|setSize|allocate|newInstance|nCopies)");

  private static final Pattern QUADRATIC_METHODS =
      Pattern.compile(
          "java/math/\\w+\\.(pow|shift\\w+|\\w+Bit|setScale|movePoint\\w+|scaleBy\\w+|divide)");
  private static final Pattern VARIABLE_SIZE_RESULTS =
      Pattern.compile(".*\\)Ljava/(lang/String|math/Big\\w+);");

  private LimitInstrumenter() {}

  static void instrumentMethod(CompiledProgram program, MethodNode method) {
    InsnList code = method.instructions;
    int outerDepth = method.maxLocals++;
    Set<LabelNode> visitedLabels = new HashSet<>();
    for (AbstractInsnNode instruction : code.toArray()) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof LabelNode) {
        visitedLabels.add((LabelNode) instruction);
      } else if (jumpsBack(instruction, visitedLabels)) {
        code.insertBefore(instruction, callHook("RunState.consumeFuel", "()V"));
      } else if (opcode >= IRETURN && opcode <= RETURN) {
        code.insertBefore(
            instruction,
            buildCode(
                new VarInsnNode(ILOAD, outerDepth),
                accessHookField(PUTSTATIC, "RunState.depth", "I")));
      } else if (opcode == NEWARRAY || opcode == ANEWARRAY) {
        code.insertBefore(
            instruction, buildCode(DUP, callHook("RunState.chargeAllocation", "(I)V")));
      } else if (opcode == MULTIANEWARRAY) {
        chargeDimensions(method, (MultiANewArrayInsnNode) instruction);
      } else if (opcode == MONITORENTER && !program.unconfined) {
        // One thread needs no locks, and a stop would leave them held. Null must still throw.
        code.insertBefore(instruction, new InsnNode(DUP));
        code.insert(instruction, new InsnNode(MONITOREXIT));
      } else if (opcode == MONITOREXIT && !program.unconfined) {
        code.set(instruction, new InsnNode(POP));
      } else if (instruction instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) instruction;
        if (program.isLibrary(call.owner)) chargeCall(method, call);
      }
    }
    guardHandlers(method, outerDepth);
    code.insert(
        buildCode(callHook("RunState.enterMethod", "()I"), new VarInsnNode(ISTORE, outerDepth)));
  }

  private static boolean jumpsBack(AbstractInsnNode instruction, Set<LabelNode> visitedLabels) {
    if (instruction instanceof JumpInsnNode)
      return visitedLabels.contains(((JumpInsnNode) instruction).label);
    return instruction instanceof TableSwitchInsnNode
        || instruction instanceof LookupSwitchInsnNode;
  }

  private static void chargeDimensions(MethodNode method, MultiANewArrayInsnNode creation) {
    Type[] lengths = new Type[creation.dims];
    Arrays.fill(lengths, Type.INT_TYPE);
    InsnList charge = buildCode(LCONST_1);
    for (int slot : spillOperands(method, creation, lengths)) {
      charge.add(
          buildCode(new VarInsnNode(ILOAD, slot), callHook("RunState.chargeAllocation", "(JI)J")));
    }
    charge.add(new InsnNode(POP2));
    method.instructions.insertBefore(creation, charge);
  }

  private static void chargeCall(MethodNode method, MethodInsnNode call) {
    InsnList code = method.instructions;
    String name = call.owner + "." + call.name;
    boolean allocatesBuffer = BUFFER_CONSTRUCTORS.matcher(name).matches();
    if (allocatesBuffer || !CONSTANT_TIME_METHODS.matcher(name).matches()) {
      AbstractInsnNode cost = new LdcInsnNode(allocatesBuffer ? BUFFER_FUEL : LIBRARY_CALL_FUEL);
      code.insertBefore(
          call,
          buildCode(
              accessHookField(GETSTATIC, "RunState.fuel", "J"),
              cost,
              LSUB,
              accessHookField(PUTSTATIC, "RunState.fuel", "J")));
    }
    if (VARIABLE_SIZE_RESULTS.matcher(call.desc).matches()) {
      code.insert(call, buildCode(DUP, callHook("RunState.chargeResult", "(" + OBJECT + ")V")));
    }
    boolean hasSizeArguments = ALLOCATING_METHODS.matcher(name).matches();
    if (!hasSizeArguments && !QUADRATIC_METHODS.matcher(name).matches()) return;
    Type[] types = Type.getArgumentTypes(call.desc);
    int[] slots = spillOperands(method, call, types);
    for (int i = 0; i < types.length; i++) {
      if (types[i].getSort() != Type.INT) continue;
      AbstractInsnNode charge =
          callHook(
              hasSizeArguments ? "RunState.chargeAllocation" : "RunState.chargeQuadratic", "(I)V");
      code.insertBefore(call, buildCode(new VarInsnNode(ILOAD, slots[i]), charge));
    }
  }

  /** Each handler is entered through a check that lies outside every try block. */
  private static void guardHandlers(MethodNode method, int outerDepth) {
    Map<LabelNode, LabelNode> guards = new LinkedHashMap<>();
    Set<LabelNode> readingHandlers = new HashSet<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if (readsException(method, block)) readingHandlers.add(block.handler);
      block.handler = guards.computeIfAbsent(block.handler, handler -> new LabelNode());
    }
    guards.forEach(
        (handler, guard) -> {
          AbstractInsnNode check = callHook("RunState.enterHandler", "(Ljava/lang/Throwable;IZ)V");
          int isRead = readingHandlers.contains(handler) ? ICONST_1 : ICONST_0;
          method.instructions.add(
              buildCode(
                  guard,
                  DUP,
                  new VarInsnNode(ILOAD, outerDepth),
                  isRead,
                  check,
                  new JumpInsnNode(GOTO, handler)));
        });
  }

  /** Whether the handler loads its parameter. That of a try-with-resources statement is unnamed. */
  private static boolean readsException(MethodNode method, TryCatchBlockNode block) {
    if ("java/lang/Throwable".equals(block.type)) return true;
    AbstractInsnNode store = block.handler;
    while (store != null && store.getOpcode() != ASTORE) store = store.getNext();
    if (store == null || method.localVariables == null) return false;
    for (LocalVariableNode local : method.localVariables) {
      if (local.start != store.getNext()) continue;
      for (AbstractInsnNode next = local.start; next != local.end; next = next.getNext())
        if (next.getOpcode() == ALOAD && ((VarInsnNode) next).var == local.index) return true;
    }
    return false;
  }
}
