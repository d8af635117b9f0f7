package argv.attribution;

import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.*;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeScanner;
import java.util.ArrayList;
import java.util.List;

/** The types and symbols of one attributed file, by offsets in its UTF-8 bytes. */
final class FileAttributes extends TreeScanner {
  private final SymbolTable table;
  private final Types types;
  private final JCCompilationUnit unit;
  private final int[] offsets;
  private final List<Integer> expressions = new ArrayList<>(); // start, end, type, symbol
  private final List<Integer> calls = new ArrayList<>(); // end, parameter types
  private final List<Integer> declarations = new ArrayList<>(); // offset, symbol
  private final List<Integer> constructions = new ArrayList<>(); // caller, constructor
  private final List<Integer> components = new ArrayList<>(); // end, accessor, 1 if unconditional
  private boolean inTypeTest;

  FileAttributes(SymbolTable table, Types types, JCCompilationUnit unit, String text) {
    this.table = table;
    this.types = types;
    this.unit = unit;
    offsets = new int[text.length() + 1];
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      offsets[i + 1] = offsets[i] + (c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3);
    }
    scan(unit.getTypeDecls());
  }

  String toJson() {
    return "\"expressions\":"
        + expressions
        + ",\"calls\":"
        + calls
        + ",\"declarations\":"
        + declarations
        + ",\"constructions\":"
        + constructions
        + ",\"components\":"
        + components;
  }

  @Override
  public void scan(JCTree tree) {
    if (tree instanceof JCAnnotation) {
      return;
    }
    if (tree instanceof JCExpression expression && getEndOffset(tree) > 0) {
      int start = TreeInfo.getStartPos(tree);
      Symbol symbol = getSymbol(expression);
      if (start >= 0) {
        int type = table.internType(getType(expression, symbol));
        int symbolId = table.internSymbol(inTypeTest ? symbol : table.toJava8Class(symbol));
        expressions.addAll(List.of(offsets[start], getEndOffset(tree), type, symbolId));
      }
    }
    super.scan(tree);
  }

  private int getEndOffset(JCTree tree) {
    int end = TreeInfo.getEndPos(tree, unit.endPositions);
    return end < 0 ? -1 : offsets[Math.min(end, offsets.length - 1)];
  }

  private static Symbol getSymbol(JCTree tree) {
    return switch (tree) {
      case JCIdent name -> name.sym;
      case JCFieldAccess access -> access.sym;
      case JCMemberReference reference -> reference.sym;
      case JCMethodInvocation call -> getSymbol(call.meth);
      case JCNewClass creation -> creation.constructor;
      case null, default -> null;
    };
  }

  /**
   * Returns the type of {@code tree}, or its declared type if an erroneous argument made javac
   * discard it.
   */
  private Type getType(JCExpression tree, Symbol symbol) {
    if (tree.type != null && !tree.type.hasTag(TypeTag.ERROR)) {
      return tree.type;
    }
    return switch (tree) {
      case JCNewClass creation -> creation.clazz.type;
      case JCTypeCast cast -> cast.clazz.type;
      case JCParens parens -> getType(parens.expr, getSymbol(parens.expr));
      case JCMethodInvocation call when hasKind(symbol, Kind.MTH) ->
          getSignature(call).getReturnType();
      default -> hasKind(symbol, Kind.VAR) ? symbol.type : null;
    };
  }

  private static boolean hasKind(Symbol symbol, Kind kind) {
    return symbol != null && symbol.kind == kind;
  }

  private Type getSignature(JCMethodInvocation call) {
    Symbol method = getSymbol(call);
    if (call.meth.type != null && call.meth.type.hasTag(TypeTag.METHOD)) {
      return call.meth.type;
    }
    Type site = call.meth instanceof JCFieldAccess access ? access.selected.type : null;
    return site != null && site.hasTag(TypeTag.CLASS)
        ? types.memberType(site, method)
        : method.type;
  }

  @Override
  public void visitApply(JCMethodInvocation call) {
    if (hasKind(getSymbol(call), Kind.MTH)) {
      calls.addAll(List.of(getEndOffset(call), table.internType(getSignature(call))));
    }
    if (call.meth instanceof JCFieldAccess access) {
      scan(access.selected);
    }
    scan(call.typeargs);
    scan(call.args);
  }

  @Override
  public void visitNewClass(JCNewClass creation) {
    calls.addAll(List.of(getEndOffset(creation), table.internType(creation.constructorType)));
    super.visitNewClass(creation);
  }

  @Override
  public void visitTypeTest(JCInstanceOf test) {
    scan(test.expr);
    scanTestedType(test.pattern);
  }

  @Override
  public void visitPatternCaseLabel(JCPatternCaseLabel label) {
    scanTestedType(label.pat);
  }

  /** A tested type is not mapped to its Java 8 supertype, which would match more objects. */
  private void scanTestedType(JCTree tree) {
    inTypeTest = true;
    scan(tree);
    inTypeTest = false;
  }

  @Override
  public void visitRecordPattern(JCRecordPattern pattern) {
    if (pattern.type != null
        && pattern.type.hasTag(TypeTag.CLASS)
        && pattern.record != null
        && pattern.record.getRecordComponents().size() == pattern.nested.size()) {
      for (int i = 0; i < pattern.nested.size(); i++) {
        addComponentPattern(
            pattern, pattern.record.getRecordComponents().get(i), pattern.nested.get(i));
      }
    }
    super.visitRecordPattern(pattern);
  }

  private void addComponentPattern(JCRecordPattern pattern, Symbol component, JCPattern nested) {
    Symbol accessor =
        pattern
            .record
            .members()
            .findFirst(
                component.name,
                member -> member.kind == Kind.MTH && member.type.getParameterTypes().isEmpty());
    if (accessor != null && nested.type != null) {
      Type componentType = types.erasure(types.memberType(types.capture(pattern.type), component));
      boolean isUnconditional =
          !(nested instanceof JCRecordPattern)
              && types.isSubtype(componentType, types.erasure(nested.type));
      components.addAll(
          List.of(getEndOffset(nested), table.internSymbol(accessor), isUnconditional ? 1 : 0));
    }
  }

  @Override
  public void visitClassDef(JCClassDecl declaration) {
    addDeclaration(getEndOffset(declaration), declaration.sym);
    super.visitClassDef(declaration);
  }

  @Override
  public void visitMethodDef(JCMethodDecl method) {
    addDeclaration(getEndOffset(method) < 0 ? -1 : offsets[method.pos], method.sym);
    if (TreeInfo.isConstructor(method) && method.body != null) {
      addConstructorCall(method.sym, getSymbol(TreeInfo.findConstructorCall(method)));
    }
    if (getEndOffset(method) >= 0) {
      super.visitMethodDef(method);
    }
    method.body = null; // never requested again; bodies occupy most of the heap
  }

  @Override
  public void visitVarDef(JCVariableDecl variable) {
    addDeclaration(variable.pos < 0 ? -1 : offsets[variable.pos], variable.sym);
    if (variable.sym != null && variable.sym.isEnum() && variable.init != null) {
      addConstructorCall(variable.sym, getSymbol(variable.init));
    }
    super.visitVarDef(variable);
  }

  private void addDeclaration(int offset, Symbol symbol) {
    if (offset >= 0 && table.internSymbol(symbol) > 0) {
      declarations.addAll(List.of(offset, table.internSymbol(symbol)));
    }
  }

  private void addConstructorCall(Symbol caller, Symbol constructor) {
    if (table.internSymbol(caller) > 0
        && hasKind(constructor, Kind.MTH)
        && constructor.isConstructor()) {
      constructions.addAll(List.of(table.internSymbol(caller), table.internSymbol(constructor)));
    }
  }
}
