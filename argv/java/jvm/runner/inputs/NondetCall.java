package argv.runner.inputs;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.shared.Constants;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jdk.internal.org.objectweb.asm.tree.*;

/** A nondet call in its method: where its value goes, and which variables its assumptions read. */
public final class NondetCall {
  final ClassNode owner;
  final MethodNode method;
  final int index;
  final InputType type;

  /** The instructions that load the value again, if it went to an element or a field. */
  final List<AbstractInsnNode> reloadInstructions = new ArrayList<>();

  /**
   * The loads of the variables that are bound before the call, by their names in DomainAnalysis.
   */
  final Map<String, AbstractInsnNode> boundVariables = new LinkedHashMap<>();

  public final InputSite site;

  public NondetCall(ClassNode owner, MethodNode method, int index) {
    this.owner = owner;
    this.method = method;
    this.index = index;
    AbstractInsnNode call = method.instructions.get(index);
    type = getInputType(call);
    findReloadInstructions(call);
    String name = findVariableName(call).toLowerCase(Locale.ROOT);
    site =
        new DomainAnalysis(this, null).reachesAssumption()
            ? new InputSite(
                type,
                name,
                boundVariables.size(),
                boundValues -> new DomainAnalysis(this, boundValues).getDomain())
            : new InputSite(type, name);
  }

  /**
   * The input type that `instruction` requests from Verifier, or null if it is not a nondet call.
   */
  public static InputType getInputType(AbstractInsnNode instruction) {
    if (!(instruction instanceof MethodInsnNode)) return null;
    MethodInsnNode call = (MethodInsnNode) instruction;
    boolean isNondetCall = call.owner.equals(Constants.VERIFIER) && call.name.startsWith("nondet");
    return isNondetCall ? InputType.findByName(call.name.substring("nondet".length())) : null;
  }

  public List<AbstractInsnNode> getVariableLoads() {
    return new ArrayList<>(boundVariables.values());
  }

  /** Whether using the field can neither fail nor start the initialization of a class. */
  boolean isSafeToAccess(FieldInsnNode field) {
    return (method.access & ACC_STATIC) != 0
        && field.owner.equals(owner.name)
        && owner.fields.stream()
            .anyMatch(f -> f.name.equals(field.name) && (f.access & ACC_SYNTHETIC) == 0);
  }

  /**
   * A store to a field or an element may throw, but then the value is unused and all values behave
   * equally.
   */
  private void findReloadInstructions(AbstractInsnNode call) {
    AbstractInsnNode store = call.getNext();
    AbstractInsnNode previous = call.getPrevious();
    if (previous == null) return;
    if (store.getOpcode() == PUTFIELD && previous.getOpcode() == ALOAD) {
      FieldInsnNode field = (FieldInsnNode) store;
      reloadInstructions.add(previous);
      reloadInstructions.add(new FieldInsnNode(GETFIELD, field.owner, field.name, field.desc));
    } else if (store.getOpcode() >= IASTORE && store.getOpcode() <= SASTORE) {
      AbstractInsnNode array = previous.getPrevious();
      boolean isSimpleIndex =
          previous.getOpcode() == ILOAD || Arithmetic.getConstant(previous) != null;
      if (!isSimpleIndex || array == null || array.getOpcode() != ALOAD) return;
      reloadInstructions.add(array);
      reloadInstructions.add(previous);
      reloadInstructions.add(new InsnNode(store.getOpcode() - IASTORE + IALOAD));
    }
  }

  private String findVariableName(AbstractInsnNode call) {
    AbstractInsnNode store = call.getNext();
    if (store instanceof FieldInsnNode) return ((FieldInsnNode) store).name;
    if (!(store instanceof VarInsnNode) || method.localVariables == null) return "";
    for (LocalVariableNode local : method.localVariables) {
      boolean isInScope = method.instructions.indexOf(local.end) > index;
      if (local.index == ((VarInsnNode) store).var && isInScope) return local.name;
    }
    return "";
  }
}
