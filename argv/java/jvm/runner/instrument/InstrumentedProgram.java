package argv.runner.instrument;

import static argv.runner.instrument.Instructions.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.ProgramLoader;
import argv.runner.hooks.BranchTrace;
import argv.runner.hooks.StaticState;
import argv.runner.inputs.InputSite;
import argv.runner.inputs.NondetCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.*;

/** An instrumented copy of a program, loaded and ready to run any number of times. */
public final class InstrumentedProgram {
  public enum Purpose {
    PLAIN,
    /** As PLAIN, with probes for EdgeCoverage. */
    EDGES,
    SEARCH,
    COVERAGE
  }

  public final StaticState staticState;
  public final InputSite[] sites;
  public final BranchTrace.Branch[] branches;
  public final int edgeCount;

  /** By line id in BranchTrace: the source path and the line number. */
  public final List<Map.Entry<String, Integer>> lines;

  /** By dotted name of class: the path of its source. */
  public final Map<String, String> sourcePaths = new HashMap<>();

  private final List<InputSite> inputSites = new ArrayList<>();

  InstrumentedProgram(CompiledProgram program, Purpose purpose) {
    IdentityInstrumenter identityInstrumenter = new IdentityInstrumenter(program);
    LibraryInstrumenter libraryInstrumenter = new LibraryInstrumenter(program);
    BranchInstrumenter branchInstrumenter = new BranchInstrumenter(program);
    StaticStateInstrumenter staticStateInstrumenter = new StaticStateInstrumenter(program);
    EdgeInstrumenter edgeInstrumenter = new EdgeInstrumenter();
    Map<String, byte[]> classFiles = new HashMap<>();
    for (byte[] classFile : program.classFiles.values()) {
      ClassNode type = program.copyClass(classFile);
      ClassNode original = program.classes.get(type.name);
      String sourcePath = type.name.substring(0, type.name.lastIndexOf('/') + 1) + type.sourceFile;
      for (int methodIndex = 0; methodIndex < type.methods.size(); methodIndex++) {
        MethodNode method = type.methods.get(methodIndex);
        if (method.instructions.size() == 0) continue;
        AbstractInsnNode[] code = method.instructions.toArray();
        identityInstrumenter.instrumentMethod(type, method);
        instrumentNondetCalls(original, original.methods.get(methodIndex), method, code);
        Set<AbstractInsnNode> assertionInstructions =
            AssertionInstrumenter.instrumentMethod(program, method);
        if (purpose == Purpose.SEARCH || purpose == Purpose.COVERAGE)
          branchInstrumenter.instrumentMethod(method, assertionInstructions);
        if (purpose == Purpose.COVERAGE) branchInstrumenter.instrumentLines(sourcePath, method);
        libraryInstrumenter.instrumentMethod(type, method);
        staticStateInstrumenter.instrumentMethod(type, method);
        LimitInstrumenter.instrumentMethod(program, method);
        if (purpose == Purpose.EDGES) edgeInstrumenter.instrumentMethod(method);
        if (program.isCallableByJdk(method)) recordThrows(method);
        // The names of locals show in the messages of NullPointerExceptions, but only after
        // `javac -g`. Uninstrumented runs have them, so a verdict must hold either way.
        method.localVariables = null;
      }
      StaticStateInstrumenter.makeResettable(type);
      type.access |= ACC_PUBLIC;
      sourcePaths.put(type.name.replace('/', '.'), sourcePath);
      classFiles.put(type.name.replace('/', '.'), writeClass(type));
    }
    classFiles.put(
        StaticStateInstrumenter.STATE_CLASS_NAME,
        writeClass(staticStateInstrumenter.generateStateClass()));
    staticState = staticStateInstrumenter.loadStaticState(new ProgramLoader(classFiles, true));
    sites = inputSites.toArray(new InputSite[0]);
    branches = branchInstrumenter.branches.toArray(new BranchTrace.Branch[0]);
    lines = branchInstrumenter.lines;
    edgeCount = edgeInstrumenter.edgeCount;
  }

  /**
   * From Java 7 on, ASM takes the depth of the stack from stack maps, which this code lacks. Too
   * small a stack crashes the JVM, so the class is written as Java 6 and then given its version.
   */
  private static byte[] writeClass(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.version = V1_6;
    type.accept(writer);
    byte[] bytes = writer.toByteArray();
    bytes[7] = V1_8;
    return bytes;
  }

  /**
   * Before each nondet call, stores its site index and binds the variables that its domain needs.
   */
  private void instrumentNondetCalls(
      ClassNode owner, MethodNode original, MethodNode method, AbstractInsnNode[] code) {
    for (int i = 0; i < code.length; i++) {
      if (NondetCall.getInputType(code[i]) == null) continue;
      NondetCall call = new NondetCall(owner, original, i);
      int variableIndex = 0;
      for (AbstractInsnNode load : call.getVariableLoads()) {
        AbstractInsnNode bind = callHook("NondetInputs.bindVariable", "(" + OBJECT + "I)V");
        method.instructions.insertBefore(
            code[i],
            buildCode(load.clone(null), buildBoxingCall(load), pushInt(variableIndex++), bind));
      }
      method.instructions.insertBefore(
          code[i],
          buildCode(
              pushInt(inputSites.size()),
              accessHookField(PUTSTATIC, "NondetInputs.nextSiteIndex", "I")));
      inputSites.add(call.site);
    }
  }

  /** Reports each exception that leaves `method`, for its caller in the JDK may swallow it. */
  private static void recordThrows(MethodNode method) {
    LabelNode start = new LabelNode();
    LabelNode handler = new LabelNode();
    AbstractInsnNode record = callHook("RunState.recordThrow", "(Ljava/lang/Throwable;)V");
    method.instructions.insert(start);
    method.instructions.add(buildCode(handler, DUP, record, ATHROW));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
  }

  private static AbstractInsnNode buildBoxingCall(AbstractInsnNode load) {
    int opcode = load.getOpcode();
    if (opcode == GETSTATIC) opcode = Type.getType(((FieldInsnNode) load).desc).getOpcode(ILOAD);
    if (opcode == ALOAD) {
      String descriptor = "(" + OBJECT + ")" + OBJECT;
      return new MethodInsnNode(
          INVOKESTATIC, "argv/runner/inputs/InputSite", "abstractObject", descriptor, false);
    }
    String primitive = "IJFD".substring(opcode - ILOAD, opcode - ILOAD + 1);
    return callHook("NondetInputs.box", "(" + primitive + ")" + OBJECT);
  }
}
