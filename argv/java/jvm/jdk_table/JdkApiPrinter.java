import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

/** Prints the public API of the JDK that runs it, one tab-separated declaration a line. */
public class JdkApiPrinter {
  private static final Set<Class<?>> PRINTED_CLASSES = new HashSet<>();

  public static void main(String[] args) throws Exception {
    for (var module : ModuleLayer.boot().configuration().modules()) {
      try (var reader = module.reference().open()) {
        for (String file :
            reader.list().filter(f -> f.matches("(javax?|org)/.*\\.class")).toList()) {
          String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
          Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
          if (isVisible(type.getModifiers())
              && type.getModule().isExported(type.getPackageName())) {
            printDeclaration(type);
          }
        }
      }
    }
  }

  private static void printDeclaration(Class<?> type) {
    if (type == null || !PRINTED_CLASSES.add(type)) return;
    String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
    var supertypes =
        Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()));
    printRow(
        kind,
        type.getName(),
        type.getModifiers(),
        formatTypeVariables(type),
        joinTypeNames(supertypes, ";"));
    for (Field field : type.getDeclaredFields()) {
      if (isVisible(field.getModifiers())) {
        printRow(
            "field",
            field.getName(),
            field.getModifiers(),
            "",
            field.getGenericType().getTypeName());
      }
    }
    for (Method method : type.getDeclaredMethods()) {
      printDeclaration(method, method.getName(), method.getGenericReturnType());
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      printDeclaration(constructor, "<init>", void.class);
    }
    // A public class may inherit its members from one that is not public.
    printDeclaration(type.getSuperclass());
    Stream.of(type.getInterfaces()).forEach(JdkApiPrinter::printDeclaration);
  }

  private static void printDeclaration(Executable method, String name, Type returnType) {
    if (!isVisible(method.getModifiers()) || method.isSynthetic()) return;
    var types = Stream.concat(Stream.of(returnType), Stream.of(method.getGenericParameterTypes()));
    printRow(
        method.isVarArgs() ? "varargs" : "method",
        name,
        method.getModifiers(),
        formatTypeVariables(method),
        joinTypeNames(types, ";"));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static String formatTypeVariables(GenericDeclaration declaration) {
    return Stream.of(declaration.getTypeParameters())
        .map(
            variable ->
                variable.getName() + "&" + joinTypeNames(Stream.of(variable.getBounds()), "&"))
        .collect(Collectors.joining(";"));
  }

  private static String joinTypeNames(Stream<Type> types, String separator) {
    return types.map(Type::getTypeName).collect(Collectors.joining(separator));
  }

  private static void printRow(
      String kind, String name, int modifiers, String variables, String types) {
    String modifierText =
        Modifier.toString(modifiers & (Modifier.STATIC | Modifier.ABSTRACT | Modifier.FINAL));
    System.out.println(String.join("\t", kind, name, modifierText, variables, types));
  }
}
