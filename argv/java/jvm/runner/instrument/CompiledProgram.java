package argv.runner.instrument;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.inputs.Arithmetic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.tree.*;

/** A program as javac compiled it. Its instrumented copies are created on demand. */
public final class CompiledProgram {
  final Map<String, byte[]> classFiles;
  final Map<String, ClassNode> classes = new LinkedHashMap<>();

  /** The members off the allow-list, each as `owner.name:descriptor`. */
  final Set<String> disallowedMembers;

  /** Those of them whose results depend on the environment, each as `owner.name`. */
  public final Set<String> environmentMembers;

  /** Whether it may use members that are not on the allow-list, including threads. */
  public final boolean unconfined;

  /** The numbers and strings in its code. */
  public final List<Object> constants;

  /** Whether turning assertions off can change a run in which none fails. */
  public final boolean assertionsHaveEffects;

  private final Map<InstrumentedProgram.Purpose, InstrumentedProgram> instrumentedByPurpose =
      new HashMap<>();

  /** The names of the methods that lambdas and method references call. */
  private final Set<String> lambdaTargetNames = new LinkedHashSet<>();

  public CompiledProgram(
      Map<String, byte[]> classFiles,
      Set<String> disallowedMembers,
      Set<String> environmentMembers,
      boolean unconfined) {
    this.classFiles = classFiles;
    this.disallowedMembers = disallowedMembers;
    this.environmentMembers = environmentMembers;
    this.unconfined = unconfined;
    for (byte[] classFile : classFiles.values()) {
      ClassNode type = parseClass(classFile);
      classes.put(type.name, type);
    }
    for (ClassNode type : classes.values()) MethodReferences.addBridges(this, type);
    Set<Object> distinctConstants = new LinkedHashSet<>();
    boolean hasEffects = false;
    for (ClassNode type : classes.values()) {
      for (MethodNode method : type.methods) {
        hasEffects |= AssertionInstrumenter.haveEffects(this, type, method);
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
          distinctConstants.add(Arithmetic.getConstant(instruction));
          if (instruction instanceof LookupSwitchInsnNode) {
            distinctConstants.addAll(((LookupSwitchInsnNode) instruction).keys);
          } else if (instruction instanceof InvokeDynamicInsnNode) {
            InvokeDynamicInsnNode lambda = (InvokeDynamicInsnNode) instruction;
            lambdaTargetNames.add(MethodReferences.createTargetCall(lambda).name);
          }
        }
      }
    }
    distinctConstants.remove(null);
    constants = new ArrayList<>(distinctConstants);
    assertionsHaveEffects = hasEffects;
  }

  /** Returns a modifiable copy of the entry of `classes` for `classFile`. */
  ClassNode copyClass(byte[] classFile) {
    ClassNode type = parseClass(classFile);
    MethodReferences.addBridges(this, type);
    return type;
  }

  private static ClassNode parseClass(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_FRAMES);
    return type;
  }

  public InstrumentedProgram getInstrumented(InstrumentedProgram.Purpose purpose) {
    return instrumentedByPurpose.computeIfAbsent(
        purpose, key -> new InstrumentedProgram(this, purpose));
  }

  /**
   * Whether `call` may run a method of the JDK, because its owner has no implementation in the
   * program.
   */
  boolean mayReachJdk(MethodInsnNode call) {
    String owner = call.owner;
    for (ClassNode type; (type = classes.get(owner)) != null; owner = type.superName) {
      for (MethodNode method : type.methods) {
        if (!method.name.equals(call.name) || !method.desc.equals(call.desc)) continue;
        // A method of the receiver's superclass takes precedence over a default method.
        boolean isInterfaceMethod =
            (type.access & ACC_INTERFACE) != 0 && (method.access & (ACC_STATIC | ACC_PRIVATE)) == 0;
        return isInterfaceMethod || (method.access & ACC_ABSTRACT) != 0;
      }
    }
    return isLibrary(owner);
  }

  boolean isCallableByJdk(MethodNode method) {
    boolean mayOverride = (method.access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC;
    return mayOverride && !method.name.equals("<init>") || lambdaTargetNames.contains(method.name);
  }

  /** Whether the class `name` is outside the program, Verifier's package and the runner. */
  boolean isLibrary(String name) {
    return !classes.containsKey(name)
        && !name.startsWith("org/sosy_lab/")
        && !name.startsWith("argv/");
  }

  /** The program class that declares the static field, in the JVM's resolution order; or null. */
  ClassNode findDeclaringClass(String owner, String name, String descriptor) {
    ClassNode type = classes.get(owner);
    if (type == null) return null;
    for (FieldNode field : type.fields) {
      boolean isStatic = (field.access & ACC_STATIC) != 0;
      if (isStatic && field.name.equals(name) && field.desc.equals(descriptor)) return type;
    }
    for (String parent : type.interfaces) {
      ClassNode declaringClass = findDeclaringClass(parent, name, descriptor);
      if (declaringClass != null) return declaringClass;
    }
    return findDeclaringClass(type.superName, name, descriptor);
  }
}
