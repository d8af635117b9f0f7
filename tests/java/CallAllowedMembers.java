import argv.runner.hooks.UnstableObjects;
import argv.runner.hooks.UnstableObjects.Dependency;
import java.io.*;
import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.math.*;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;

/**
 * Calls the members listed in the file `arguments[0]`, one `owner name descriptor` a line. Results
 * become receivers and arguments of later calls. Each line of output has a call, what was observed
 * of its result, and whether the runner would detect an identity hash in that observation.
 */
public final class CallAllowedMembers {
  private static final int ROUND_COUNT = 3;
  private static final int MAX_RECEIVERS = 12;

  /** By class of value: an expression that builds one anew. */
  private static final Map<String, Expression> POOL = new LinkedHashMap<>();

  private static final Map<Class<?>, List<Expression>> BY_TYPE = new HashMap<>();
  private static final Set<String> EVALUATED = new HashSet<>();
  private static final StringBuilder OUTPUT = new StringBuilder();

  private static final class Expression {
    final String text;
    final Callable<Object> code;
    Class<?> type;

    Expression(String text, Callable<Object> code) {
      this.text = text;
      this.code = code;
    }
  }

  public static void main(String[] arguments) throws Exception {
    PrintStream stdout = System.out;
    System.setOut(new PrintStream(new ByteArrayOutputStream()));
    System.setErr(System.out);
    addSeeds();
    List<String> lines = Files.readAllLines(Paths.get(arguments[0]));
    for (int round = 0; round < ROUND_COUNT; round++) {
      BY_TYPE.clear();
      for (String line : lines) {
        String[] words = line.split(" ");
        try {
          callMember(words[0], words[1], words[2], round);
        } catch (ReflectiveOperationException | TypeNotPresentException removedFromThisJdk) {
          continue;
        }
      }
    }
    stdout.write(OUTPUT.toString().getBytes("UTF-8"));
    stdout.flush();
  }

  private static void addSeeds() throws Exception {
    List<Callable<Object>> seeds =
        Arrays.asList(
            () -> 1, () -> 2, () -> 0, () -> 1L, () -> 1.5, () -> 1.5f, () -> 'i', () -> false,
            () -> (byte) 1, () -> (short) 1, () -> "1", () -> "UTF-8", () -> "title \u00e9",
            () -> String.class, () -> new BigInteger("1007"), () -> new BigDecimal("1.5"),
            () -> new byte[] {-61, -87, 1, 1, 1, 1, 1, 1}, () -> new char[] {'a', 'b'},
            () -> new int[] {2, 1}, () -> new long[] {2, 1}, () -> new double[] {2, 1},
            () -> new String[] {"b", "a"}, () -> new ArrayList<>(Arrays.asList("b", "a")),
            () -> new TreeMap<>(Collections.singletonMap("a", "b")), Collections::emptyList,
            () -> String.CASE_INSENSITIVE_ORDER, () -> LocalDateTime.of(2020, 2, 3, 4, 5),
            () -> Stream.of("b", "a"), () -> IntStream.of(2, 1), () -> LongStream.of(2, 1),
            () -> DoubleStream.of(2, 1), Stream::empty, () -> new IllegalStateException("message"));
    for (Callable<Object> seed : seeds) {
      Expression expression = new Expression("seed" + POOL.size(), seed);
      expression.type = seed.call().getClass();
      POOL.put(expression.text, expression);
    }
  }

  private static void callMember(String ownerName, String name, String descriptor, int round)
      throws ReflectiveOperationException {
    Class<?> owner = Class.forName(ownerName, false, null);
    String text = ownerName + "." + name;
    if (UnstableObjects.INDIRECT_SOURCES.matcher(ownerName.replace('.', '/') + "." + name).matches())
      return;
    if (!descriptor.startsWith("(")) {
      Field field = owner.getField(name);
      if (Modifier.isStatic(field.getModifiers()))
        evaluate(text, new Expression(text, () -> field.get(null)));
      return;
    }
    Class<?>[] types = MethodType.fromMethodDescriptorString(descriptor, null).parameterArray();
    List<Expression> values = new ArrayList<>();
    for (Class<?> type : types) {
      List<Expression> candidates = findExpressions(type);
      if (candidates.isEmpty()) return;
      values.add(candidates.get((round + values.size()) % candidates.size()));
    }
    String call = descriptor + values.stream().map(v -> v.text).collect(Collectors.toList());
    if (name.equals("<init>")) {
      Constructor<?> constructor = owner.getConstructor(types);
      evaluate(text, new Expression(text + call, () -> constructor.newInstance(build(values))));
      return;
    }
    Method method = owner.getMethod(name, types);
    if (Modifier.isStatic(method.getModifiers())) {
      evaluate(text, new Expression(text + call, () -> method.invoke(null, build(values))));
      return;
    }
    List<Expression> receivers = findExpressions(owner);
    for (Expression receiver : receivers.subList(0, Math.min(receivers.size(), MAX_RECEIVERS))) {
      Callable<Object> code =
          () -> {
            Object target = receiver.code.call();
            Object result = method.invoke(target, build(values));
            return method.getReturnType() == void.class ? target : result;
          };
      evaluate(text, new Expression(receiver.text + " > " + text + call, code));
    }
  }

  private static Object[] build(List<Expression> expressions) throws Exception {
    Object[] values = new Object[expressions.size()];
    for (int i = 0; i < values.length; i++) values[i] = expressions.get(i).code.call();
    return values;
  }

  /** The runner checks what is passed as an Object or an Enum, so only seeds are passed as such. */
  private static List<Expression> findExpressions(Class<?> type) {
    return BY_TYPE.computeIfAbsent(
        type,
        unused -> {
          Class<?> boxed = MethodType.methodType(type).wrap().returnType();
          boolean isErased = type == Object.class || type == Object[].class || type == Enum.class;
          List<Expression> expressions = new ArrayList<>();
          if (type.getName().startsWith("java.util.function.") || type == Runnable.class)
            expressions.add(new Expression("function", () -> createFunction(type)));
          POOL.forEach(
              (key, expression) -> {
                if (boxed.isAssignableFrom(expression.type) && (!isErased || key.startsWith("seed")))
                  expressions.add(expression);
              });
          return expressions;
        });
  }

  private static Object createFunction(Class<?> type) {
    return Proxy.newProxyInstance(
        CallAllowedMembers.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, values) -> {
          Class<?> result = method.getReturnType();
          if (result.isPrimitive() && result != void.class)
            return Array.get(Array.newInstance(result, 1), 0);
          return result.isInstance("text") ? "text" : null;
        });
  }

  private static void evaluate(String member, Expression expression) {
    if (!EVALUATED.add(expression.text)) return;
    Object value;
    try {
      value = expression.code.call();
    } catch (Exception failure) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      print(member, expression.text, "throws", cause.getClass().getName(), false);
      return;
    }
    Dependency dependency = UnstableObjects.getDependency(value);
    if (dependency.textSource == null) observe(member, expression, "text");
    if (dependency.hashSource == null) observe(member, expression, "hash");
    // A stream may be infinite.
    if (value == null || value instanceof BaseStream) return;
    expression.type = value.getClass();
    boolean isLambda = expression.type.getName().contains("$$Lambda");
    POOL.putIfAbsent(isLambda ? member : expression.type.getName(), expression);
  }

  /** Like the runner, it repeats the call, so that hashes generated only once are not detected. */
  private static void observe(String member, Expression expression, String aspect) {
    String observation = "";
    boolean generatesHash = true;
    for (int attempt = 0; attempt < 2 && generatesHash; attempt++) {
      int previousHash = System.identityHashCode(new Object());
      try {
        Object value = expression.code.call();
        observation =
            aspect.equals("hash") ? String.valueOf(Objects.hashCode(value)) : formatValue(value);
      } catch (Exception failure) {
        observation = failure.getClass().getName();
      }
      generatesHash = System.identityHashCode(new Object()) != previousHash + 1;
    }
    print(member, expression.text, aspect, observation, generatesHash);
  }

  /** Unlike Arrays.deepToString, it generates no identity hash. */
  private static String formatValue(Object value) {
    if (value == null || !value.getClass().isArray()) return String.valueOf(value);
    StringJoiner elements = new StringJoiner(", ");
    for (int i = 0; i < Array.getLength(value); i++) elements.add(formatValue(Array.get(value, i)));
    return elements.toString();
  }

  private static void print(
      String member, String call, String aspect, String observation, boolean isDetected) {
    String escaped = observation.replace('\n', ' ').replace('\t', ' ');
    OUTPUT.append(String.join("\t", member, aspect + " of " + call, escaped, "" + isDetected));
    OUTPUT.append('\n');
  }
}
