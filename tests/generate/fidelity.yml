# Each case is the body of a class whose `run(int)` must give the same in the candidate as in the original.
# A case that is a mapping has that `body`, further `files`, the `reasons` for its replacements, and the
# texts that the candidate `omits`.

Var: |
  public static Object run(int n) {
    var half = n / 2.0f;
    var small = (byte) (n * 40);
    var byLength = new TreeMap<Integer, List<String>>();
    for (var i = 0; i < n; i++) byLength.computeIfAbsent(i % 3, key -> new ArrayList<>()).add("x" + i);
    var text = new StringBuilder();
    for (var entry : byLength.entrySet()) text.append(entry.getKey()).append(entry.getValue());
    var squares = new long[] {n * n, 1L << 40};
    try (var reader = new java.io.StringReader("ab")) {
      small += reader.read();
    } catch (java.io.IOException impossible) {
      return null;
    }
    return text + " " + half + " " + small + " " + (squares[0] + squares[1]);
  }

VarInLambda: |
  public static Object run(int n) {
    BinaryOperator<Integer> larger = (var a, var b) -> a > b ? a : b;
    IntFunction<String[]> make = String[]::new;
    return larger.apply(n, 3) + " " + make.apply(n).length;
  }

TextBlocks: |
  public static Object run(int n) {
    String page = """
        <a href="x">
          tab\there \
        joined\s
        \""" é \\s \\

          last""";
    String indented = """
          two
        """;
    return n > 0 ? page : n < -1 ? indented : "a\sb\\s";
  }

SwitchValues: |
  private enum Size { SMALL, MEDIUM, LARGE }

  private static int price(Size size) {
    return switch (size) {
      case SMALL, MEDIUM -> 1;
      case LARGE -> 5;
    };
  }

  public static Object run(int n) {
    String word = switch (n) {
      case 0, 1 -> "few";
      case 2 -> throw new IllegalArgumentException();
      case 3 -> {
        for (int i = 0; i < 9; i++) {
          if (i * i > 10) yield "root " + i;
        }
        yield "none";
      }
      default -> switch (n % 2) {
        case 0 -> "even";
        default -> "odd";
      };
    };
    long total;
    total = switch (word) {
      case "few":
      case "odd":
        n++;
      case "even":
        yield n * 2;
      default:
        yield -1;
    };
    return word + total + price(Size.values()[Math.abs(n) % 3]);
  }

SwitchStatements: |
  public static Object run(int n) {
    StringBuilder trace = new StringBuilder();
    for (int i = 0; i < n; i++) {
      switch (i % 5) {
        case 0, 1 -> trace.append("a");
        case 2 -> {
          if (i > 5) continue;
          trace.append("b");
        }
        case 3 -> {
          if (i > 10) break;
          trace.append("c");
        }
        default -> trace.append("d");
      }
      trace.append(i);
      if (trace.length() > 12 && trace.charAt(0) == 'a') trace.setLength(3);
    }
    return trace;
  }

SwitchOperands: |
  public static Object run(int n) {
    var mixed = switch (n) {
      case 1 -> 1;
      default -> 2.5;
    };
    int sum = 10 + switch (n % 3) {
      case 0 -> 1;
      default -> n;
    } * 2;
    IntUnaryOperator step = k -> switch (k) {
      case 4 -> 0;
      default -> k + 1;
    };
    return mixed + " " + sum + " " + Math.max(step.applyAsInt(n), switch (n) { case 7 -> 70; default -> 0; });
  }

SwitchPatterns: |
  private sealed interface Shape permits Square, Circle {}
  private record Square(int side) implements Shape {}
  private record Circle(int radius) implements Shape {}

  public static Object run(int n) {
    Object value = n == 0 ? null : n < 0 ? "s" + n : n < 8 ? new Square(n) : n < 12 ? new Circle(n) : n;
    String kind = switch (value) {
      case null -> "nothing";
      case String text when text.endsWith("1") -> "one";
      case String text -> text;
      case Square square when square.side() > 4 -> "large";
      case Shape shape -> shape.toString();
      default -> "other";
    };
    switch (n == 1 ? null : (Object) n) {
      case Integer number when number > 13 -> kind += "!";
      default -> kind += ".";
    }
    return kind;
  }

TypePatterns: |
  private static int calls;

  private static Object next(int n) {
    calls++;
    return n % 3 == 0 ? "text" + n : n % 3 == 1 ? (Object) n : n < 0 ? null : Arrays.asList(n, n);
  }

  public static Object run(int n) {
    if (next(n) instanceof String value && value.length() > 5) {
      return value + calls;
    } else if (next(n) instanceof Integer value) {
      Supplier<Integer> later = () -> value + calls;
      return later.get();
    }
    Object other = next(n);
    if (!(other instanceof List<?> list)) {
      return other instanceof String text ? text.length() : -calls;
    }
    while (next(n--) instanceof List<?> more && !more.isEmpty()) calls += 100;
    return list.size() + " " + calls;
  }

PatternShadowsField: |
  private static String name = "field";

  public static Object run(int n) {
    Object value = n > 2 ? "local" + n : n;
    String first = value instanceof String name ? name : name;
    if (!(value instanceof String name) || name.isEmpty()) {
      return first + name;
    }
    return first + name;
  }

Records: |
  private record Span(int from, long to, double weight, String name) implements Comparable<Span> {
    Span {
      if (from > 12) throw new IllegalArgumentException();
      from = Math.abs(from);
    }

    Span(int from) {
      this(from, 7, from % 2 == 0 ? Double.NaN : -0.0, null);
    }

    public int compareTo(Span other) {
      return other.from - from;
    }
  }

  private record Pair<A, B>(A first, B second) {
    public A first() {
      return second == null ? null : first;
    }
  }

  public static Object run(int n) {
    record Local(char letter, boolean flag) {}
    Span span = new Span(n);
    Set<Object> distinct = new LinkedHashSet<>(Arrays.asList(span, new Span(-n), new Span(2)));
    Pair<Span, Local> pair = new Pair<>(span, n > 0 ? new Local('x', n > 3) : null);
    return distinct + " " + pair + pair.first() + pair.hashCode() + span.compareTo(new Span(3));
  }

NewCollections: |
  public static Object run(int n) {
    List<Integer> list = List.of(1, 2, n);
    Map<String, Integer> map = Map.of("a", n, n == 5 ? "a" : "b", 2);
    Set<Integer> set = Set.of(3, n);
    if (n == 6) list.add(0);
    if (n == 7) return List.of("a", n > 0 ? null : "b");
    if (n == 8) return new ArrayList<Integer>().getFirst();
    if (n == 9) return List.of(new String[] {"x", "y"}).size();
    List<Integer> copy = new ArrayList<>(List.copyOf(list));
    return copy.removeLast() + " " + copy.removeFirst() + copy.getLast() + new TreeMap<>(map) + new TreeSet<>(set)
        + Map.ofEntries(Map.entry(n, "v")) + Map.copyOf(map).size() + Set.copyOf(list).size()
        + list.stream().filter(Predicate.not(k -> k == 2)).toList();
  }

NewStringMethods: |
  public static Object run(int n) {
    String text = "\u2003 a".repeat(n) + " \t";
    Optional<String> kept = Optional.of(text).filter(Predicate.not(String::isBlank));
    if (n == 0) return kept.isEmpty() + kept.orElseThrow();
    return text.strip() + "/" + text.stripLeading() + "/" + text.stripTrailing() + Objects.checkIndex(n, 5)
        + Objects.requireNonNullElse(n > 2 ? null : "given", "fallback") + kept.stream().count();
  }

NewDeclarations: |
  private interface Scale {
    private int twice(int n) {
      return 2 * n;
    }

    default int apply(int n) {
      return n > 3 ? twice(n) : n;
    }
  }

  public static Object run(int n) throws java.io.IOException {
    Comparator<Integer> byParity = new Comparator<>() {
      @Override
      public int compare(Integer a, Integer b) {
        return a % 2 - b % 2;
      }
    };
    java.io.StringReader reader = new java.io.StringReader("ab");
    try (reader) {
      n += reader.read() - 'a';
    }
    return n == 9 ? reader.read() : new Scale() {}.apply(n) + byParity.compare(n, 2);
  }

Dispatch: |
  private abstract static class Animal {
    static int born;
    final int number = ++born;

    abstract String sound();

    @Override
    public String toString() {
      return sound() + number;
    }
  }

  private static class Dog extends Animal {
    String sound() {
      return "woof";
    }
  }

  private static class Puppy extends Dog {
    String sound() {
      return super.sound().substring(1);
    }
  }

  private enum Step implements IntUnaryOperator {
    UP { public int applyAsInt(int n) { return n + 1; } },
    DOWN { public int applyAsInt(int n) { return n - 1; } }
  }

  public static Object run(int n) {
    List<Animal> animals = new ArrayList<>();
    for (int i = 0; i < n % 4; i++) animals.add(i == 1 ? new Puppy() : new Dog());
    return animals + " " + (n > 5 ? Step.UP : Step.DOWN).andThen(k -> k * 2).applyAsInt(n);
  }

Initialisers: |
  private static final int[] TABLE = new int[8];
  private static int seed = 3;
  private static int unread;
  private static String absent = null;

  static {
    for (int i = 0; i < TABLE.length; i++) TABLE[i] = seed *= 5;
  }

  private class Counter {
    int count;

    {
      count = base + 1;
    }
  }

  private int base = 40;

  public static Object run(int n) {
    if (n == 3) absent = "set";
    return TABLE[n] + " " + new Initialisers().new Counter().count + absent + unread;
  }

InitializerCounter:
  omits: [UNRELATED, SQUARES]
  body: |
    private static int next = 0;
    static final int LOAD = next++;
    static final int STORE = next++;
    static final int JUMP = next++;
    static final int HALT = next++;
    static int other;
    static final int UNRELATED = other++;
    static final int[] SQUARES = {LOAD * LOAD, HALT * HALT};
    public static Object run(int n) {
      if (n == HALT) return 100;
      if (n == STORE) return 50;
      return n;
    }

InitializerFillsTable:
  omits: [COPY, SIZE, TASK]
  body: |
    static final List<Integer> PRIMES = new ArrayList<>();
    static final boolean READY = load();
    static final List<Integer> ALIAS = PRIMES;
    static final boolean HAS_SEVEN = ALIAS.add(7);
    static final int[] WEIGHTS = new int[4];
    static final int FILLED = fill(WEIGHTS, 3);
    static final boolean COPY = new ArrayList<>(PRIMES).add(11);
    static final int SIZE = PRIMES.size();
    static final Runnable TASK = () -> PRIMES.clear();
    private static boolean load() { PRIMES.add(2); PRIMES.add(3); PRIMES.add(5); return true; }
    private static int fill(int[] target, int value) { int[] same = target; Arrays.fill(same, value); return 0; }
    public static Object run(int n) {
      if (PRIMES.contains(n)) return 1;
      return PRIMES.size() * n + WEIGHTS[1];
    }

SelfRegisteringConstants:
  omits: [UNREAD]
  body: |
    static class Unit {
      static final Map<Integer, Unit> BY_SIZE = new TreeMap<>();
      static final Unit BYTE = new Unit(1), SHORT = new Unit(2);
      static final Unit INT = new Unit(4) {};
      static final Object PLUGIN = Wide.LONG;
      final int size;
      Unit(int size) { this.size = size; BY_SIZE.put(size, this); }
    }
    static class Wide { static final Unit LONG = new Unit(8); }
    static class Color {
      static final List<Color> ALL = new ArrayList<>();
      static final Color UNREAD = new Color(1);
      static final Color RED = new Color(2);
      final int code;
      Color(int code) { this.code = code; ALL.add(this); }
    }
    public static Object run(int n) {
      return Unit.BY_SIZE.containsKey(n) ? Unit.BY_SIZE.get(n).size : Color.RED.code * -n;
    }

InstanceInitializers: |
  static int instanceCount;
  static class Row {
    int width;
    final StringBuilder header = new StringBuilder();
    final int id = instanceCount++;
    final int first = addColumn("a");
    final int second = addColumn("bc");
    { instanceCount += 10; }
    private int addColumn(String title) { header.append(title); return width += title.length(); }
  }
  public static Object run(int n) {
    Row row = new Row();
    return n > 0 ? row.width * n + " " + row.header : instanceCount;
  }

BlockFillsAnotherClass: |
  static class Table { static final Set<Integer> KEYS = new TreeSet<>(); }
  static { Arrays.asList(1, 4, 9).forEach(Table.KEYS::add); }
  public static Object run(int n) { return Table.KEYS.contains(n) ? -n : n; }

PrintArgument:
  reasons: [logging]
  omits: [println, describe, unreadCount]
  body: |
    static int visits;
    static int unreadCount;
    static int visit() { return ++visits; }
    static int getAndCount() { return visits += 100; }
    static String describe(int value) { unreadCount++; return new StringBuilder().append(value).toString(); }
    public static Object run(int n) {
      Deque<Integer> stack = new ArrayDeque<>();
      for (int i = 0; i < n; i++) stack.push(i);
      int steps = 0;
      while (!stack.isEmpty() && steps < 99) { System.out.println(describe(stack.pop()) + " at " + steps++); }
      if (n > 3) System.err.println(visit());
      if (getAndCount() > 0) System.out.println("positive");
      System.out.println(n > 5 ? steps += 2 : 0);
      System.out.println(n > 7 && visit() > 0);
      Arrays.asList(1, 2).forEach(item -> System.out.println(visit() + item));
      StringBuilder log = new StringBuilder();
      log.append(stack.size());
      return log + " " + steps + " " + visits;
    }

ReplacedValueOperand:
  reasons: [outside the JDK allow-list]
  body: |
    public static Object run(int n) {
      Iterator<Integer> items = Arrays.asList(1, 2, 3).iterator();
      try {
        if (n > 2) throw new IllegalStateException(String.format("%d %d", n++, items.next()));
      } catch (IllegalStateException expected) {
        n *= 2;
      }
      return n * items.next();
    }

PackagePrivateMethod:
  body: |
    static class Derived extends rates.Base { int rate() { return 9; } }
    static int scale() { return 7; }
    public static Object run(int n) {
      Derived derived = new Derived();
      int offset = n;
      rates.Base anonymous = new rates.Base() {
        public int total(int value) { return super.total(value) + offset * scale(); }
      };
      if (n > 3) return derived.total(n) + " " + rates.Base.createDoubled().total(n) + " " + anonymous.total(n);
      return derived.rate() + " " + derived.pick(n);
    }
  files:
    rates/Base.java: |
      package rates;
      public class Base {
        int offset = 1000;
        int rate() { return 1; }
        int scale() { return 1; }
        int pick(int value) { return 0; }
        public long pick(long value) { return value + pick(1); }
        public int total(int value) {
          java.util.function.IntSupplier rate = this::rate;
          return value * rate() * scale() + rate.getAsInt() + offset;
        }
        public static Base createDoubled() { return new Base() { int rate() { return 2; } }; }
      }

PrivateInterfaceMethod: |
  interface Rated { private int rate() { return 1; } default int total(int value) { return value * rate(); } }
  static class Item implements Rated { public int rate() { return 9; } }
  public static Object run(int n) { return n > 3 ? new Item().total(n) : new Item().rate(); }

RenamedEnumConstant: |
  static int grosse = 1;
  enum Farbe { GRÜN, ROT; int getInitial() { return name().charAt(2); } }
  public static Object run(int n) {
    int größe = n * 2;
    if (n > 3) return größe + grosse;
    return Farbe.GRÜN.name().charAt(2) + " " + Farbe.values()[n & 1].getInitial();
  }

MethodReferenceCallbacks: |
  static class Key {
    final int value;
    Key(int value) { this.value = value; }
    public boolean equals(Object other) { return ((Key) other).value == value; }
    public int hashCode() { return value; }
    public String toString() { return "key" + value; }
  }
  public static Object run(int n) {
    Function<Key, String> print = String::valueOf;
    BiPredicate<Key, Key> isEqual = Objects::equals;
    return print.apply(new Key(n)).concat(isEqual.test(new Key(n), new Key(3)) ? "=" : "!");
  }
