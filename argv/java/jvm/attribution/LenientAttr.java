package argv.attribution;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.RecordComponent;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.comp.Attr;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.*;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.List;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** Attributes code that javac would reject: missing generic types, and uses of lowered records. */
final class LenientAttr extends Attr {
  private final Symtab symbols;
  private final Set<JCTree> testedTypes = Collections.newSetFromMap(new WeakHashMap<>());
  private JCTree deconstructor;
  private ClassSymbol flaggedClass; // has the RECORD flag while the current pattern is attributed

  private LenientAttr(Context context) {
    super(context);
    symbols = Symtab.instance(context);
  }

  static void register(Context context) {
    context.put(attrKey, (Context.Factory<Attr>) LenientAttr::new);
  }

  /** Attributes {@code Missing<T>} as {@code Missing}, which preserves the name of the type. */
  @Override
  public void visitTypeApply(JCTypeApply tree) {
    super.visitTypeApply(tree);
    if (tree.clazz.type != null && tree.clazz.type.hasTag(TypeTag.ERROR)) {
      tree.clazz.accept(this);
      tree.type = tree.clazz.type;
    }
  }

  /**
   * Records are lowered to classes before javac reads them, so the pattern's class is flagged as a
   * record.
   */
  @Override
  public void visitRecordPattern(JCRecordPattern tree) {
    ClassSymbol outerFlaggedClass = flaggedClass;
    deconstructor = tree.deconstructor;
    flaggedClass = null;
    try {
      super.visitRecordPattern(tree);
    } finally {
      if (flaggedClass != null) {
        flaggedClass.flags_field &= ~Flags.RECORD;
      }
      flaggedClass = outerFlaggedClass;
    }
  }

  @Override
  public Type attribType(JCTree tree, Env<AttrContext> env) {
    boolean isDeconstructor = tree == deconstructor;
    Type type = super.attribType(tree, env);
    if (type.tsym == symbols.recordType.tsym && !testedTypes.contains(tree)) {
      return replaceWithObject(tree);
    }
    if (isDeconstructor
        && type.hasTag(TypeTag.CLASS)
        && type.tsym instanceof ClassSymbol owner
        && (owner.flags() & Flags.RECORD) == 0) {
      List<RecordComponent> components = List.nil();
      for (Symbol member : owner.members().getSymbols()) { // in reverse declaration order
        if (member.kind == Kind.VAR && !member.isStatic()) {
          components = components.prepend(new RecordComponent(member.name, member.type, owner));
        }
      }
      owner.setRecordComponents(components);
      owner.flags_field |= Flags.RECORD;
      flaggedClass = owner;
    }
    return type;
  }

  @Override
  public void visitTypeTest(JCInstanceOf tree) {
    testedTypes.add(tree.pattern);
    super.visitTypeTest(tree);
  }

  @Override
  public void visitBindingPattern(JCBindingPattern tree) {
    testedTypes.add(tree.var.vartype);
    super.visitBindingPattern(tree);
  }

  /**
   * A lowered record extends Object, so that replaces {@code Record} in bounds and declarations.
   */
  private Type replaceWithObject(JCTree tree) {
    if (tree instanceof JCIdent name) {
      name.sym = symbols.objectType.tsym;
    } else if (tree instanceof JCFieldAccess access) {
      access.sym = symbols.objectType.tsym;
    }
    tree.type = symbols.objectType;
    return tree.type;
  }
}
