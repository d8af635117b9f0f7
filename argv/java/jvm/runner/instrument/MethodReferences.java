package argv.runner.instrument;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.hooks.JdkInternals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.*;

/**
 * Redirects constructor references, and method references that may reach the JDK, to generated
 * bridge methods. Their arguments and results are then checked like those of any call.
 */
final class MethodReferences {
  static final String BRIDGE_PREFIX = "reference-";

  private static final int TARGET_INDEX = 1; // among the arguments of LambdaMetafactory

  private MethodReferences() {}

  static void addBridges(CompiledProgram program, ClassNode type) {
    for (MethodNode method : new ArrayList<>(type.methods)) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (!(instruction instanceof InvokeDynamicInsnNode)) continue;
        InvokeDynamicInsnNode reference = (InvokeDynamicInsnNode) instruction;
        MethodInsnNode call = createTargetCall(reference);
        if (!call.name.equals("<init>") && !program.mayReachJdk(call)) continue;
        MethodNode bridge = createBridge(BRIDGE_PREFIX + type.methods.size(), reference);
        type.methods.add(bridge);
        reference.bsmArgs = reference.bsmArgs.clone();
        reference.bsmArgs[TARGET_INDEX] = createStaticHandle(type, bridge);
      }
    }
  }

  /** Returns an instruction that calls the method which implements `reference`. */
  static MethodInsnNode createTargetCall(InvokeDynamicInsnNode reference) {
    Handle target = (Handle) reference.bsmArgs[TARGET_INDEX];
    int opcode = getInvokeOpcode(target.getTag());
    return new MethodInsnNode(
        opcode, target.getOwner(), target.getName(), target.getDesc(), isInterfaceMethod(target));
  }

  private static int getInvokeOpcode(int handleTag) {
    if (handleTag == H_INVOKESTATIC) return INVOKESTATIC;
    if (handleTag == H_INVOKEVIRTUAL) return INVOKEVIRTUAL;
    return handleTag == H_INVOKEINTERFACE ? INVOKEINTERFACE : INVOKESPECIAL;
  }

  /** The ASM of JDK 8 does not record whether a static handle belongs to an interface. */
  private static boolean isInterfaceMethod(Handle target) {
    if (target.getTag() != H_INVOKESTATIC) return target.getTag() == H_INVOKEINTERFACE;
    try {
      return Class.forName(target.getOwner().replace('/', '.'), false, null).isInterface();
    } catch (ClassNotFoundException notInThisJdk) {
      return false;
    }
  }

  private static MethodNode createBridge(String name, InvokeDynamicInsnNode reference) {
    MethodInsnNode call = createTargetCall(reference);
    boolean isConstructor = call.name.equals("<init>");
    boolean hasReceiver = !isConstructor && call.getOpcode() != INVOKESTATIC;
    Type owner = Type.getObjectType(call.owner);
    Type result = isConstructor ? owner : Type.getReturnType(call.desc);
    List<Type> parameters = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(call.desc)));
    if (hasReceiver) {
      Type[] captured = Type.getArgumentTypes(reference.desc);
      parameters.add(0, captured.length > 0 ? captured[0] : owner);
    }
    String descriptor = Type.getMethodDescriptor(result, parameters.toArray(new Type[0]));
    MethodNode bridge =
        new MethodNode(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name, descriptor, null, null);
    if (isConstructor) {
      bridge.visitTypeInsn(NEW, call.owner);
      bridge.visitInsn(DUP);
    }
    for (Type parameter : parameters) {
      bridge.visitVarInsn(parameter.getOpcode(ILOAD), bridge.maxLocals);
      if (hasReceiver && bridge.maxLocals == 0) addNullCheck(bridge);
      bridge.maxLocals += parameter.getSize();
    }
    bridge.instructions.add(call);
    bridge.visitInsn(result.getOpcode(IRETURN));
    return bridge;
  }

  /** As in the original reference, the exception for a null receiver has no message. */
  private static void addNullCheck(MethodNode bridge) {
    String descriptor = "(" + Instructions.OBJECT + ")" + Instructions.OBJECT;
    bridge.visitMethodInsn(INVOKESTATIC, "java/util/Objects", "requireNonNull", descriptor, false);
  }

  /** Only newer versions of ASM have the constructor with `isInterface`, which their JVMs need. */
  private static Handle createStaticHandle(ClassNode type, MethodNode method) {
    if ((type.access & ACC_INTERFACE) == 0 || JdkInternals.IS_JDK_8)
      return new Handle(H_INVOKESTATIC, type.name, method.name, method.desc);
    try {
      return Handle.class
          .getConstructor(int.class, String.class, String.class, String.class, boolean.class)
          .newInstance(H_INVOKESTATIC, type.name, method.name, method.desc, true);
    } catch (ReflectiveOperationException exception) {
      throw new IllegalStateException(exception);
    }
  }
}
