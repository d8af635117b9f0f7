package argv.attribution;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.util.Constants;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Assigns ids to symbols and types, and serializes each once as a JSON row. Id 0 means "unknown".
 */
final class SymbolTable {
  private static final int MAX_TYPE_DEPTH = 8;

  private final Types types;
  private final Predicate<Symbol> inJava8;
  private final Map<Symbol, Integer> symbolIds = new IdentityHashMap<>();
  private final Map<String, Integer> typeIds = new HashMap<>();
  private final List<Symbol> symbols = new ArrayList<>();
  private final List<String> newTypes = new ArrayList<>();
  private int sentSymbolCount;

  SymbolTable(Types types, Predicate<Symbol> inJava8) {
    this.types = types;
    this.inJava8 = inJava8;
  }

  int internSymbol(Symbol symbol) {
    if (symbol == null
        || !symbol.kind.isValid()
        || symbol.kind == Kind.ERR
        || symbol.kind == Kind.NIL) {
      return 0;
    }
    if (symbol.kind == Kind.MTH
        && symbol.owner.kind != Kind.TYP) { // javac's placeholder for an unresolved method
      return 0;
    }
    return symbolIds.computeIfAbsent(
        symbol.baseSymbol(),
        newSymbol -> {
          symbols.add(newSymbol);
          return symbols.size();
        });
  }

  Symbol getSymbolById(int id) {
    return symbols.get(id - 1);
  }

  int internType(Type type) {
    return internType(type, 0);
  }

  List<Integer> internTypes(List<Type> list) {
    return list.stream().map(this::internType).toList();
  }

  private int internType(Type type, int depth) {
    if (type == null) {
      return 0;
    }
    if (depth > MAX_TYPE_DEPTH) {
      return internRow("wildcard", "", null, List.of(), depth);
    }
    return switch (type.getTag()) {
      case ERROR -> internRow("missing", type.tsym.name.toString(), null, List.of(), depth);
      case ARRAY -> internRow("array", "", null, List.of(types.elemtype(type)), depth);
      case BOT -> internRow("null", "null", null, List.of(), depth);
      case METHOD, FORALL -> internRow("parameters", "", null, type.getParameterTypes(), depth);
      case CLASS ->
          type.isIntersection()
              ? internType(
                  ((Type.IntersectionClassType) type).getExplicitComponents().head, depth + 1)
              : internClassType(type, depth);
      case TYPEVAR ->
          type instanceof Type.CapturedType captured
              ? internType(depth == 0 ? captured.getUpperBound() : captured.wildcard, depth + 1)
              : internRow("variable", type.tsym.name.toString(), type.tsym, List.of(), depth);
      case WILDCARD -> {
        Type.WildcardType wildcard = (Type.WildcardType) type;
        yield wildcard.isUnbound()
            ? internRow("wildcard", "", null, List.of(), depth)
            : internRow(
                "wildcard",
                wildcard.isSuperBound() ? "super" : "extends",
                null,
                List.of(wildcard.type),
                depth);
      }
      case BOOLEAN, BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE, VOID ->
          internRow("primitive", type.tsym.name.toString(), null, List.of(), depth);
      default -> 0;
    };
  }

  /** Maps a sequenced collection interface to the Java 8 interface that it extends. */
  Symbol toJava8Class(Symbol symbol) {
    boolean isSequenced =
        symbol instanceof ClassSymbol
            && symbol.flatName().toString().startsWith("java.util.Sequenced");
    return isSequenced ? types.interfaces(symbol.type).last().tsym : symbol;
  }

  private int internClassType(Type type, int depth) {
    Type outer = type.getEnclosingType();
    int outerId =
        outer.isParameterized() && type.tsym.owner.kind == Kind.TYP
            ? internType(outer, depth + 1)
            : 0;
    return internRow("class", "", toJava8Class(type.tsym), type.getTypeArguments(), outerId, depth);
  }

  private int internRow(String kind, String name, Symbol symbol, List<Type> arguments, int depth) {
    return internRow(kind, name, symbol, arguments, 0, depth);
  }

  private int internRow(
      String kind, String name, Symbol symbol, List<Type> arguments, int outerId, int depth) {
    List<Integer> ids =
        arguments.stream().map(argument -> internType(argument, depth + 1)).toList();
    return typeIds.computeIfAbsent(
        List.of(quoteJson(kind), quoteJson(name), internSymbol(symbol), ids, outerId).toString(),
        row -> {
          newTypes.add(row);
          return typeIds.size() + 1;
        });
  }

  /** Returns the rows that were not sent yet, as two JSON fields. */
  String drainNewRows() {
    List<String> newSymbols = new ArrayList<>();
    while (sentSymbolCount < symbols.size()) {
      newSymbols.add(describeSymbol(symbols.get(sentSymbolCount++)));
    }
    String fields = "\"symbols\":" + newSymbols + ",\"types\":" + newTypes;
    newTypes.clear();
    return fields;
  }

  private String describeSymbol(Symbol symbol) {
    symbol.apiComplete();
    Type type = symbol.kind == Kind.PCK ? null : symbol.type;
    List<Type> parameters = List.of();
    List<Type> related = List.of();
    List<Type> variables = List.of();
    List<String> names = List.of();
    String detail = "";
    if (symbol instanceof MethodSymbol method && type != null) {
      parameters = type.getParameterTypes();
      related = type.getThrownTypes();
      variables = type.getTypeArguments();
      names =
          method.params().stream().map(parameter -> quoteJson(parameter.name.toString())).toList();
      detail = getPath(symbol).isEmpty() ? getDescriptor(method.erasure(types)) : "";
      type = type.getReturnType();
    } else if (symbol instanceof ClassSymbol declared) {
      related = new ArrayList<>(types.interfaces(type).prepend(types.supertype(type)));
      related.removeIf(parent -> parent.tsym == null);
      variables = type.getTypeArguments();
      detail = declared.flatName().toString();
    } else if (symbol instanceof VarSymbol variable && variable.getConstValue() != null) {
      detail = Constants.format(variable.getConstValue(), type);
    } else if (type instanceof Type.TypeVar variable && variable.getUpperBound() != null) {
      related = types.getBounds(variable);
    }
    String path = getPath(symbol);
    return List.of(
            quoteJson(
                symbol.kind == Kind.ERR
                    ? "class"
                    : symbol.getKind().name().toLowerCase(Locale.ROOT)),
            quoteJson(symbol.name.toString()),
            symbol.owner == null || symbol.owner.kind == Kind.PCK ? 0 : internSymbol(symbol.owner),
            symbol.flags()
                & (Flags.StandardFlags | Flags.VARARGS | Flags.DEFAULT | Flags.DEPRECATED),
            quoteJson(path),
            quoteJson(detail),
            !path.isEmpty() || inJava8.test(symbol),
            internType(type),
            internTypes(parameters),
            names,
            internTypes(related),
            internTypes(variables))
        .toString();
  }

  static String getPath(Symbol symbol) {
    while (symbol.owner != null && symbol.owner.kind != Kind.PCK) {
      symbol = symbol.owner;
    }
    return symbol instanceof ClassSymbol top
            && top.sourcefile instanceof SourceFileManager.Source source
        ? source.path
        : "";
  }

  private String getDescriptor(Type type) {
    return switch (type.getTag()) {
      case METHOD ->
          "("
              + String.join("", type.getParameterTypes().map(this::getDescriptor))
              + ")"
              + getDescriptor(type.getReturnType());
      case ARRAY -> "[" + getDescriptor(types.elemtype(type));
      case BOOLEAN -> "Z";
      case LONG -> "J";
      case BYTE, CHAR, SHORT, INT, FLOAT, DOUBLE, VOID -> type.getTag().name().substring(0, 1);
      default -> "L" + type.tsym.flatName().toString().replace('.', '/') + ";";
    };
  }

  static String quoteJson(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      json.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
    }
    return json.append('"').toString();
  }
}
