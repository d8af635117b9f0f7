package argv.attribution;

import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.comp.Attr;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Modules;
import com.sun.tools.javac.main.JavaCompiler;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Convert;
import com.sun.tools.javac.util.Names;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.JavaFileManager;
import javax.tools.ToolProvider;

/** A javac instance for one project. It attributes files on demand and continues after errors. */
final class Session {
  private static final Session JAVA_8 = new Session(null, "--release", "8");

  private final Context context;
  private final Types types;
  private final SymbolTable table;

  Session(JavaFileManager files, String... options) {
    List<String> compilerOptions =
        new ArrayList<>(List.of("-proc:none", "-nowarn", "-XDshould-stop.at=FLOW"));
    compilerOptions.addAll(List.of(options));
    JavacTaskImpl task =
        (JavacTaskImpl)
            ToolProvider.getSystemJavaCompiler()
                .getTask(Writer.nullWriter(), files, d -> {}, compilerOptions, null, null);
    context = task.getContext();
    LenientAttr.register(context);
    task.getElements().getTypeElement("java.lang.Object"); // starts the compiler
    JavaCompiler.instance(context).keepComments = false;
    types = Types.instance(context);
    table = new SymbolTable(types, symbol -> JAVA_8.hasEquivalent(symbol));
  }

  private ClassSymbol findClass(String binaryName) {
    Symtab symbols = Symtab.instance(context);
    var name = Names.instance(context).fromString(binaryName);
    var packageSymbol =
        symbols.lookupPackage(
            Modules.instance(context).getDefaultModule(), Convert.packagePart(name));
    packageSymbol.members();
    ClassSymbol classSymbol = symbols.getClass(packageSymbol.modle, name);
    if (classSymbol != null) {
      classSymbol.apiComplete();
    }
    return classSymbol == null || classSymbol.kind != Kind.TYP ? null : classSymbol;
  }

  /**
   * Returns whether this compiler's platform declares {@code other}, a symbol of another compiler.
   */
  private boolean hasEquivalent(Symbol other) {
    if (other.kind == Kind.PCK || other.enclClass() == null) {
      return true;
    }
    ClassSymbol owner = findClass(other.enclClass().flatName().toString());
    if (owner == null || other.kind == Kind.TYP) {
      return owner != null;
    }
    for (Type parent : other.isConstructor() ? List.of(owner.type) : types.closure(owner.type)) {
      for (Symbol member :
          parent
              .tsym
              .members()
              .getSymbolsByName(Names.instance(context).fromString(other.name.toString()))) {
        if (getParameterKey(member).equals(getParameterKey(other))) {
          return true;
        }
      }
    }
    return false;
  }

  private static String getParameterKey(Symbol member) {
    return member
        .type
        .getParameterTypes()
        .map(p -> p.hasTag(TypeTag.TYPEVAR) ? "T" : p.tsym.name)
        .toString();
  }

  /** Returns the attributes of the file that declares the top-level class {@code className}. */
  String attributeFile(String className) throws IOException {
    ClassSymbol classSymbol = findClass(className);
    var scope = classSymbol == null ? null : Enter.instance(context).getEnv(classSymbol);
    if (scope == null) {
      return formatReply("");
    }
    for (JCTree tree : scope.toplevel.getTypeDecls()) {
      if (tree instanceof JCTree.JCClassDecl declaration && declaration.sym != null) {
        Attr.instance(context).attribClass(declaration.pos(), declaration.sym);
      }
    }
    String text = scope.toplevel.sourcefile.getCharContent(true).toString();
    return formatReply(new FileAttributes(table, types, scope.toplevel, text).toJson() + ",");
  }

  String describeClass(String className) {
    return formatReply("\"members\":[" + table.internSymbol(findClass(className)) + "],");
  }

  /**
   * Returns the declared members, the overrides and the unimplemented abstract methods of class
   * {@code id}.
   */
  String getOutline(int id) {
    ClassSymbol classSymbol = (ClassSymbol) table.getSymbolById(id);
    Map<String, List<MethodSymbol>> byName = new LinkedHashMap<>();
    for (Symbol parent : collectAncestors(classSymbol.type, new LinkedHashSet<>())) {
      for (Symbol member : getMembers(parent)) {
        if (member instanceof MethodSymbol method
            && !method.isStatic()
            && !method.isConstructor()) {
          byName.computeIfAbsent(method.name.toString(), name -> new ArrayList<>()).add(method);
        }
      }
    }
    List<Integer> overrides = new ArrayList<>();
    List<Integer> abstractMethods = new ArrayList<>();
    for (List<MethodSymbol> overloads : byName.values()) {
      for (MethodSymbol method : overloads) {
        MethodSymbol implementation = findImplementation(classSymbol, method, overloads);
        if (implementation != method && !SymbolTable.getPath(implementation).isEmpty()) {
          overrides.addAll(List.of(table.internSymbol(method), table.internSymbol(implementation)));
        } else if (implementation == method && isAbstract(method)) {
          abstractMethods.add(table.internSymbol(method));
        }
      }
    }
    List<Integer> members = getMembers(classSymbol).stream().map(table::internSymbol).toList();
    return formatReply(
        "\"members\":"
            + members
            + ",\"overrides\":"
            + overrides
            + ",\"abstract_methods\":"
            + abstractMethods
            + ",");
  }

  private MethodSymbol findImplementation(
      ClassSymbol receiver, MethodSymbol called, List<MethodSymbol> overloads) {
    MethodSymbol implementation = called;
    for (MethodSymbol other : overloads) {
      boolean inherited =
          other.owner.isSubClass(implementation.owner, types)
              && !(other.owner.isInterface() && !implementation.owner.isInterface());
      boolean fromClass =
          implementation.owner.isInterface() && !isAbstract(other) && !other.owner.isInterface();
      if (other != implementation
          && !implementation.isPrivate()
          && !other.isPrivate()
          && (inherited || fromClass)
          && types.isSubSignature(
              types.memberType(receiver.type, other), types.memberType(receiver.type, called))) {
        implementation = other;
      }
    }
    return implementation;
  }

  private static boolean isAbstract(Symbol method) {
    return (method.flags() & (Flags.ABSTRACT | Flags.DEFAULT)) == Flags.ABSTRACT;
  }

  private Set<Symbol> collectAncestors(Type type, Set<Symbol> ancestors) {
    if (type.hasTag(TypeTag.CLASS) && ancestors.add(type.tsym)) {
      collectAncestors(types.supertype(type), ancestors);
      types.interfaces(type).forEach(parent -> collectAncestors(parent, ancestors));
    }
    return ancestors;
  }

  private static List<Symbol> getMembers(Symbol classSymbol) {
    List<Symbol> members = new ArrayList<>();
    boolean inProject = !SymbolTable.getPath(classSymbol).isEmpty();
    for (Symbol member : classSymbol.members().getSymbols()) {
      boolean visible =
          inProject
              || (member.flags() & (Flags.PUBLIC | Flags.PROTECTED)) != 0
                  && member.kind != Kind.TYP;
      if (visible && member.kind != Kind.ERR && (member.flags() & Flags.SYNTHETIC) == 0) {
        members.add(member);
      }
    }
    Collections.reverse(members);
    return members;
  }

  private String formatReply(String fields) {
    return "{" + fields + table.drainNewRows() + "}";
  }
}
