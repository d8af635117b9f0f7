package argv.runner.inputs;

import static argv.runner.inputs.SymbolicPath.STRING_INPUT;
import static argv.runner.inputs.SymbolicPath.UNKNOWN;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import argv.runner.inputs.SymbolicPath.Term;
import java.util.List;
import jdk.internal.org.objectweb.asm.tree.MethodInsnNode;

/**
 * The instructions and library calls that DomainAnalysis supports. Each method returns false if the
 * operation may throw.
 */
final class SymbolicOperations {
  private SymbolicOperations() {}

  static boolean executeInstruction(DomainAnalysis analysis, SymbolicPath path, int opcode) {
    Object top = path.pop();
    if (opcode == DUP) return analysis.resumePath(path.push(top).push(top));
    if (opcode == ARRAYLENGTH) {
      if (top instanceof List) return analysis.resumePath(path.push(((List<?>) top).get(0)));
      return analysis.isDiscoveryPass && analysis.resumePath(path.push(UNKNOWN));
    }
    if (opcode >= INEG && opcode <= DNEG) {
      return analysis.resumePath(
          path.push(top instanceof Number ? Arithmetic.negate((Number) top) : UNKNOWN));
    }
    if (opcode >= I2L && opcode <= I2S)
      return analysis.resumePath(path.push(convertValue(opcode, top)));
    if (opcode < IADD || opcode > LXOR) return false;
    Object left = path.pop();
    boolean isDivision = opcode == IDIV || opcode == LDIV || opcode == IREM || opcode == LREM;
    if (isDivision && !(top instanceof Number && ((Number) top).longValue() != 0)) {
      return analysis.isDiscoveryPass && analysis.resumePath(path.push(UNKNOWN));
    }
    if (opcode > DREM || !(left instanceof Number && top instanceof Number)) {
      return analysis.resumePath(path.push(UNKNOWN));
    }
    return analysis.resumePath(
        path.push(Arithmetic.applyOperator(opcode, (Number) left, (Number) top)));
  }

  private static Object convertValue(int opcode, Object value) {
    if (!Arithmetic.preservesOrder(opcode)) return UNKNOWN;
    if (value instanceof Term)
      return (Term) key -> Arithmetic.convert(opcode, ((Term) value).evaluate(key));
    return value instanceof Number ? Arithmetic.convert(opcode, (Number) value) : UNKNOWN;
  }

  static boolean executeCall(DomainAnalysis analysis, SymbolicPath path, MethodInsnNode method) {
    String name = method.name;
    boolean isStatic = method.getOpcode() == INVOKESTATIC;
    switch (method.owner) {
      case "java/lang/String":
        return !isStatic && executeStringCall(analysis, path, name);
      case "java/lang/Math":
      case "java/lang/StrictMath":
        return name.equals("abs") && executeAbs(analysis, path);
      case "java/lang/Float":
      case "java/lang/Double":
        return isStatic && name.startsWith("is") && executeFloatPredicate(analysis, path, name);
      case "java/lang/Character":
        boolean isPredicate = isStatic && name.startsWith("is") && method.desc.equals("(C)Z");
        path.pop();
        return isPredicate && analysis.resumePath(path.push(UNKNOWN));
      default:
        return false;
    }
  }

  private static boolean executeAbs(DomainAnalysis analysis, SymbolicPath path) {
    Object value = path.pop();
    if (!(value instanceof Term)) return analysis.resumePath(path.push(UNKNOWN));
    Term term = (Term) value;
    Term negated = key -> Arithmetic.negate(term.evaluate(key));
    for (SymbolicPath part : path.splitRange(term, SymbolicOperations::classifySign)) {
      analysis.resumePath(
          part.push(classifySign(term.evaluate(part.minKey)) == 1 ? negated : term));
    }
    return true;
  }

  /** 0 for the least integer, which is its own negation; 1 for other negative numbers; else 2. */
  private static int classifySign(Number value) {
    if (!(value.doubleValue() < 0)) return 2;
    return Arithmetic.negate(value).doubleValue() < 0 ? 0 : 1;
  }

  private static boolean executeFloatPredicate(
      DomainAnalysis analysis, SymbolicPath path, String methodName) {
    Object value = path.pop();
    if (!(value instanceof Term)) return analysis.resumePath(path.push(UNKNOWN));
    Term term = (Term) value;
    for (SymbolicPath part : path.splitRange(term, SymbolicOperations::getInfinitySign)) {
      double x = term.evaluate(part.minKey).doubleValue();
      String truePredicate =
          Double.isNaN(x) ? "isNaN" : Double.isInfinite(x) ? "isInfinite" : "isFinite";
      analysis.resumePath(part.push(methodName.equals(truePredicate) ? 1 : 0));
    }
    return true;
  }

  private static int getInfinitySign(Number value) {
    return Double.isInfinite(value.doubleValue()) ? (int) Math.signum(value.doubleValue()) : 0;
  }

  private static boolean executeStringCall(
      DomainAnalysis analysis, SymbolicPath path, String name) {
    boolean readsLength = name.equals("length") || name.equals("isEmpty");
    if (!readsLength && !name.equals("equals") && !name.equals("matches")) return false;
    Object argument = readsLength ? null : path.pop();
    Object receiver = path.pop();
    if (receiver != STRING_INPUT && !(receiver instanceof String)) {
      return analysis.isDiscoveryPass && analysis.resumePath(path.push(UNKNOWN));
    }
    if (readsLength) return executeLengthCall(analysis, path, receiver, name.equals("length"));
    Object other =
        receiver == STRING_INPUT ? argument : argument == STRING_INPUT ? receiver : UNKNOWN;
    if (!(other instanceof String)) {
      return (analysis.isDiscoveryPass || name.equals("equals"))
          && analysis.resumePath(path.push(UNKNOWN));
    }
    if (name.equals("equals"))
      return splitByLanguage(analysis, path, FiniteLanguage.fromLiteral((String) other));
    return receiver == STRING_INPUT
        && splitByLanguage(analysis, path, FiniteLanguage.fromRegex((String) other));
  }

  private static boolean executeLengthCall(
      DomainAnalysis analysis, SymbolicPath path, Object text, boolean returnsLength) {
    path.push(
        text == STRING_INPUT
            ? (Term) InputType.STRING::toStackValue
            : (Object) ((String) text).length());
    if (returnsLength) return analysis.resumePath(path);
    analysis.compareOperands(
        path.push(0), 0, (part, sign) -> analysis.resumePath(part.push(sign.equals(0) ? 1 : 0)));
    return true;
  }

  private static boolean splitByLanguage(
      DomainAnalysis analysis, SymbolicPath path, FiniteLanguage language) {
    if (language == null) return false;
    SymbolicPath matchingPath = path.copy();
    if (matchingPath.language == null || language.size < matchingPath.language.size)
      matchingPath.language = language;
    return analysis.resumePath(matchingPath.push(1)) && analysis.resumePath(path.push(0));
  }
}
