# Each case is a small project. A case with `call` must return `expected` from it in a candidate.
# A case with `body` is a class whose `run(int)` must give the same results in a candidate as under JDK 25.

InnerOfGeneric:
  call: [probeQualGeneric, 4]
  expected: "4"
  files:
    qualgeneric/QualGeneric.java: |
      package qualgeneric;
      public class QualGeneric {
        static class Box<T> { T t; class In { T get() { return t; } } }
        public static int probeQualGeneric(int x) {
          Box<Integer> b = new Box<>(); b.t = 4; Box<Integer>.In i = b.new In(); if (x > 3) return i.get(); return 2;
        }
      }

VarAnonymous:
  call: [probeOverload, 0]
  expected: "4352"
  files:
    varover/Overload.java: |
      package varover;
      import java.util.*;
      public class Overload { static int k(int v) { return 1; } static int k(long v) { return 2; } static int k(Object v) { return 3; } static int k(char v) { return 4; }
        public static int probeOverload(int x) { var l = new ArrayList<>(List.of(5, 6, 0, 1)); var i = l.get(2); var c = x > 0 ? 'a' : 0; var o = new Object() { int hits = 2; };
          if (x > 2) l.remove(i); o.hits += x; return k(c) * 1000 + k(i) * 100 + l.get(0) * 10 + o.hits; } }

UnnamedCatch:
  call: [probeUnderCatch, 0]
  expected: "-1"
  files:
    undercatch/UnderCatch.java: |
      package undercatch;
      public class UnderCatch {
        public static int probeUnderCatch(int x) {
          if (x > 9) return 0; try { return 10 / x; } catch (ArithmeticException _) { return -1; }
        }
      }

PatternCaseColon:
  call: [probeColonPattern, 2]
  expected: "3"
  files:
    colonpattern/ColonPattern.java: |
      package colonpattern;
      public class ColonPattern {
        public static int probeColonPattern(int x) {
          Object o = x > 3 ? (Object) "abc" : (Object) x; switch (o) { case String s: return s.length(); case Integer i: return i + 1; default: return 6; }
        }
      }

AnnotatedVarargs:
  call: [probeVarargsSimple, 1]
  expected: "3"
  files:
    varargssimple/VarargsSimple.java: |
      package varargssimple;
      public class VarargsSimple {
        @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface Ok {}
        static int size(String @Ok ... parts) { return parts.length; }
        public static int probeVarargsSimple(int x) {
          if (x < 0) return -1; return size("a", "b") + x;
        }
      }

StatementBeforeSuper:
  call: [probeEven, 3]
  expected: "4"
  files:
    flex/Even.java: |
      package flex;
      public class Even { static class B { final int v; B(int v) { this.v = v; } } static class D extends B { D(int v) { if (v % 2 != 0) { v = v + 1; } super(v); } }
        public static int probeEven(int x) { if (x < 0) return -1; return new D(x).v; } }

StaticImportConstant:
  call: [probeStarOwn, 9]
  expected: "6"
  files:
    starown/StarOwn.java: |
      package starown;
      import static starown.u.Lim.*;
      public class StarOwn { public static int probeStarOwn(int x) { if (x > MAX) return clamp(x) + 1; return x; } }
    starown/u/Lim.java: |
      package starown.u;
      public class Lim { public static final int MAX = 5; public static int clamp(int v) { return Math.min(v, MAX); } }

SequencedList:
  call: [probeRecent, 2]
  expected: "73"
  files:
    seq/Recent.java: |
      package seq;
      import java.util.*;
      public class Recent {
        public static int probeRecent(int x) {
          List<Integer> items = new ArrayList<>(Arrays.asList(5, 6, 7));
          if (x >= 0 && x < 3) { items.addFirst(items.remove(x)); }
          return items.getFirst() * 10 + items.size();
        }
      }

CompactSourceFile:
  call: [probeScript, 3]
  expected: "[3, 7]"
  files:
    Script.java: |
      static final int BASE = 7;

      static Object probeScript(int x) {
        if (x < 0) return null;
        return new TreeSet<>(List.of(BASE, x));
      }

      void main() {
        IO.println(probeScript(1));
      }

ProjectModuleImport:
  call: [probeShop, 3]
  expected: "6"
  files:
    shop/app/Shop.java: |
      package shop.app;
      import module shop;
      public class Shop { public static int probeShop(int x) { if (x < 0) return 0; return new Price(x).doubled(); } }
    shop/api/Price.java: |
      package shop.api;
      public record Price(int cents) { public int doubled() { return 2 * cents; } }
    module-info.java: |
      module shop { exports shop.api; }

LombokEquals:
  call: [probeBoard, 3]
  expected: "1"
  files:
    lombok2/Board.java: |
      package lombok2;
      public class Board { public static int probeBoard(int x) { if (new Cell(x).equals(new Cell(3))) return 1; return 0; } }
    lombok2/Cell.java: |
      package lombok2;
      @lombok.EqualsAndHashCode public class Cell { final int r; public Cell(int r) { this.r = r; } }

# The expected values of the Lombok cases are derived from Lombok's documentation.
LombokData:
  call: [probeAccounts, 3]
  expected: "Account(name=a, id=3, open=true, marks=[1]) true 3 Point(x=3, y=9) 3667 npe Size.LARGE(width=2) 1"
  files:
    data/Accounts.java: |
      package data;
      import lombok.val;
      public class Accounts {
        public static String probeAccounts(int x) {
          val account = new Account("a", x);
          account.setOpen(x > 0);
          val point = Point.of(x, 4).withY(9);
          String failure = "none";
          try { new Account(null, 1); } catch (NullPointerException expected) { failure = "npe"; }
          if (account.equals(new Account("a", x))) return "equal";
          return account + " " + account.isOpen() + " " + account.getId() + " " + point + " " + point.hashCode()
              + " " + failure + " " + Size.LARGE + " " + new Fluent().count(1).count();
        }
      }
    data/Account.java: |
      package data;
      import lombok.*;
      @Data public class Account { @NonNull private String name; private final long id; private boolean open; int[] marks = {1}; static int ignored; }
    data/Point.java: |
      package data;
      import lombok.Value;
      import lombok.With;
      @Value(staticConstructor = "of") public class Point { int x; @With int y; }
    data/Size.java: |
      package data;
      @lombok.Getter @lombok.ToString @lombok.RequiredArgsConstructor public enum Size { SMALL(1), LARGE(2); private final int width; }
    data/Fluent.java: |
      package data;
      import lombok.*;
      import lombok.experimental.Accessors;
      @Getter @Setter @Accessors(fluent = true) public class Fluent { private int count; }

LombokStatements:
  call: [probeResources, 3]
  expected: "0 second first 1 Failure: cause 7"
  files:
    statements/Resources.java: |
      /* Copyright 2020 A. Author. Lines end in \u000A.
       * SPDX-License-Identifier: MIT */
      package statements;
      import lombok.*;
      import lombok.experimental.StandardException;
      public class Resources {
        static String trace = "";
        static int count;
        @StandardException static class Failure extends RuntimeException {}
        @RequiredArgsConstructor static class Handle {
          private final String name;
          @Getter(lazy = true) private final int id = ++count;
          void close() { trace += " " + name; }
        }
        @Builder(builderClassName = "Maker") static int make(int left, int right) { return left + right; }
        public static class Maker { public Maker right(int value) { right = value + 1; return this; } }
        static Handle open() {
          @Cleanup Handle first = new Handle("first");
          @Cleanup Handle second = new Handle("second");
          trace = "" + count;
          return first;
        }
        public static String probeResources(int x) {
          if (x != 3) return "";
          Handle handle = open();
          handle.getId();
          return trace + " " + handle.getId() + " Failure: " + new Failure(new Error("cause")).getMessage() + " " + builder().left(x).right(x).build();
        }
      }

LombokBuilder:
  call: [probeOrders, 3]
  expected: "Order(id=3, quantity=5, entries=[a, b]) Order(id=3, quantity=6, entries=[a, b]) 3 4 Pair[left=3, right=r] EOFException 2"
  files:
    builder/Orders.java: |
      package builder;
      public class Orders {
        public static String probeOrders(int x) {
          if (x < 0) return "";
          Order order = Order.builder().id(x).entry("a").entry("b").build();
          Truck truck = Truck.builder().wheels(x).load(4).build();
          String failure = "none";
          try { Checks.fail(x); } catch (Exception expected) { failure = expected.getClass().getSimpleName(); }
          return order + " " + order.toBuilder().quantity(6).build() + " " + truck.getWheels() + " " + truck.getLoad()
              + " " + Pair.<String>builder().left(x).right("r").build() + " " + failure + " " + Checks.length("ab");
        }
      }
    builder/Order.java: |
      package builder;
      import java.util.List;
      import lombok.*;
      @Value @Builder(toBuilder = true) public class Order { int id; @Builder.Default int quantity = 5; @Singular List<String> entries; }
    builder/Vehicle.java: |
      package builder;
      @lombok.Getter @lombok.experimental.SuperBuilder public abstract class Vehicle<T> { private final T wheels; }
    builder/Truck.java: |
      package builder;
      @lombok.Getter @lombok.experimental.SuperBuilder public class Truck extends Vehicle<Integer> { private final int load; }
    builder/Pair.java: |
      package builder;
      @lombok.Builder public record Pair<T>(int left, T right) {}
    builder/Checks.java: |
      package builder;
      import lombok.*;
      import lombok.experimental.UtilityClass;
      @UtilityClass public class Checks {
        @SneakyThrows void fail(int x) { throw new java.io.EOFException(); }
        int length(@NonNull String text) { return text.length(); }
      }

RecordPatterns:
  body: |
    sealed interface Result<T> {
      record Ok<T>(T value) implements Result<T> {}
      record Failure<T>(String message, int code) implements Result<T> {}
      record Empty<T>() implements Result<T> {}
    }
    record Point(int x, double y) {}
    record Box(Object content, Point corner) {}
    enum Blank { NONE }
    record Nothing() {}

    public static Object run(int n) {
      Result<List<Integer>> result = n < 0 ? new Result.Failure<>(n < -2 ? null : "bad", n) : n == 0 ? new Result.Empty<>() : new Result.Ok<>(Arrays.asList(n, 2));
      String text = switch (result) {
        case Result.Ok(var list) when list.get(0) > 9 -> "large" + (list.get(0) + 1);
        case Result.Ok(_) -> "ok";
        case Result.Failure(final String message, int code) -> message + code;
        case Result.Empty() -> "empty";
      };
      Object box = n == 1 ? new Nothing() : new Box(n % 2 == 0 ? "s" : n == 3 ? null : n, n == 4 ? null : new Point(n, Double.NaN));
      if (box instanceof Box(String content, Point(var x, double y))) text += content + x + y;
      var kind = switch (box) {
        case Box(Integer _, _), Nothing() when n < 8 -> 1;
        case Box(var content, Point(int x, _)) -> content == null ? x : -x;
        default -> 0L;
      };
      if (!(box instanceof Box(Object content, var _))) return text + kind;
      IntSupplier later = () -> String.valueOf(content).length();
      return text + kind + later.getAsInt();
    }

PatternSwitchStatements:
  body: |
    enum Color { RED, GREEN, BLUE }
    sealed interface Token {}
    record Word(String text) implements Token {}
    record Count(int value) implements Token {}

    public static Object run(int n) {
      StringBuilder trace = new StringBuilder();
      for (int i = n; i < n + 2; i++) {
        Object value = i % 4 == 0 ? "s" : i % 4 == 1 ? (Object) i : i % 4 == 2 ? null : (Object) 2.5;
        switch (value) {
          case final String text:
            trace.append(text);
            if (i > 6) break;
            trace.append("!");
            break;
          case Integer number when number > 8:
            continue;
          case Integer number:
            trace.append(number); // falls through
          case Double _:
            trace.append("d");
          case null, default:
            trace.append("n");
        }
        trace.append(",");
      }
      Color color = n % 4 == 3 || n < 0 ? null : Color.values()[n % 4];
      switch (color) {
        case null -> trace.append("none");
        case RED, GREEN -> { if (n > 4) break; trace.append("warm"); }
        case BLUE -> trace.append("cold");
      }
      int size;
      Token token = n > 2 ? new Word("ab") : new Count(n);
      switch (token) {
        case Word(String text) -> size = text.length();
        case Count(int value) -> size = value;
      }
      Byte small = (byte) n;
      size += switch (small) { case 1 -> 100; case Byte other when other > 12 -> 200; default -> 0; };
      switch (color == null ? Color.RED : color) {
        case Color.BLUE -> { switch (n) { case 2: return "two"; default: return "blue"; } }
        default -> size++;
      }
      return trace + " " + size;
    }

SwitchPositions:
  body: |
    private static final int SEED = 3;
    private static final String NAME = switch (SEED) { case 3 -> "three"; default -> "other"; };
    private static final boolean IS_LONG = (Object) NAME instanceof String text && text.length() > 4;
    private int total;

    private int bump() {
      return ++total;
    }

    private int combine(int n) {
      return total + switch (n % 3) { case 0 -> bump() + this.total; default -> n; };
    }

    public static Object run(int n) {
      int steps = 0;
      while (switch (n - steps) { case 0, 5, 10 -> false; default -> steps < 3; }) steps++;
      int ratio = n == 0 ? 0 : switch (9 / n) { case 0 -> 2; case 1 -> throw new IllegalStateException(); default -> 1; };
      List<Object> seen = new ArrayList<>();
      Consumer<Object> add = value -> seen.add(value instanceof Integer number && number > 4 ? number : switch (seen.size()) { case 0 -> "first"; default -> "next"; });
      Function<Object, String> show = value -> String.valueOf(value instanceof Integer number ? number + 1 : 0);
      add.accept(n);
      var nested = switch (n % 2) { case 0 -> (Object) n instanceof Integer number && number > 3; default -> n > 9 || switch (n) { case 1 -> true; default -> false; }; };
      return NAME + IS_LONG + steps + ratio + new SwitchPositions().combine(n) + seen + show.apply(n) + nested;
    }

UnnamedVariables:
  body: |
    public static Object run(int n) {
      Deque<Integer> queue = new ArrayDeque<>(Arrays.asList(n, 2, 3, 4));
      var _ = queue.pop();
      int _ = queue.pop();
      int count = 0;
      for (var _ : queue) count++;
      BinaryOperator<Integer> constant = (_, _) -> n;
      try (var _ = new java.io.StringReader("")) {
        if (count > 0) count += 10 / n;
      } catch (ArithmeticException _) {
        count = -1;
      }
      return count + " " + constant.apply(1, 2) + Optional.of(1).map(_ -> "x").get() + ((Object) n instanceof Integer _);
    }

Prologues:
  body: |
    static final StringBuilder TRACE = new StringBuilder();

    static class Base<T> {
      final T value;
      Base(T value, int... rest) { TRACE.append("base" + rest.length); this.value = value; }
    }

    static class Checked<T> extends Base<T> {
      int size = TRACE.length();

      Checked(T value, int size) {
        // validation
        if (size > 12) throw new IllegalArgumentException();
        super(value);
      }

      Checked(T value, long half, int... rest) {
        var doubled = (int) (half * 2);
        String label = "c" + doubled;
        half++;
        this(value, doubled);
        TRACE.append(label + half + rest.length);
      }
    }

    public static Object run(int n) {
      TRACE.setLength(0);
      Checked<String> checked = n < 0 ? new Checked<>("a", n) : new Checked<>("b", (long) n, 1, 2);
      return checked.value + checked.size + TRACE;
    }

LocalTypes:
  body: |
    static class Tree<T> {
      class Node<U> { T key; U value; }

      T roundTrip(T key) {
        var nodes = new ArrayList<Node<String>>();
        nodes.add(new Node<>());
        nodes.get(0).key = key;
        return nodes.get(0).key;
      }
    }

    public static Object run(int n) {
      enum Sign { MINUS, PLUS }
      interface Scale { int apply(int value); }
      record Span(int from) { static final int LIMIT = 9; static Span of(int n) { return new Span(Math.min(n, LIMIT)); } }
      Scale twice = value -> 2 * value;
      var tree = new Tree<Integer>();
      var node = tree.new Node<Character>();
      node.key = n;
      var list = new ArrayList<Integer>(4) { int last() { return get(size() - 1); } };
      list.add(n + 1);
      if (n == 4) return (List<Integer>) list instanceof ArrayList<Integer>;
      if (n == 5) return tree.roundTrip(n) + 1;
      return (n < 0 ? Sign.MINUS : Sign.PLUS) + " " + twice.apply(node.key + 1) + Span.of(n) + list.last() + '\s';
    }

UnicodeEscapes:
  body: |
    /** Splits at \u000A, written "\\u000A" in JSON. */
    public static Object run(int n) {
      int c\u006funt = n; // the rest is code \u000A count += 10;
      if (count > 12) return "\\u000a\uu0041" + '\u0022';
      return count + 1__0 + "\u005c\u005c";
    }

SequencedCollections:
  body: |
    public static Object run(int n) {
      List<Integer> list = new ArrayList<>(List.of(1, 2, n));
      list.addLast(7);
      Stream.of(5).forEach(list::addFirst);
      List<Integer> reversed = list.reversed();
      reversed.add(9);
      reversed.remove(0);
      SequencedSet<Integer> set = new LinkedHashSet<>(list);
      set.addFirst(2);
      set.addLast(n % 3);
      SequencedCollection<Integer> queue = new ArrayDeque<>(list);
      queue.addFirst(queue.removeLast());
      LinkedHashMap<Integer, String> map = new LinkedHashMap<>();
      for (int i = 0; i < n % 4; i++) map.putFirst(i, "v");
      map.putLast(1, "w");
      TreeSet<Integer> sorted = new TreeSet<>(list);
      if (n == 6) return new LinkedHashSet<Integer>().getLast();
      return list + " " + reversed + set.getLast() + set.removeFirst() + set + queue + map.lastEntry() + map.pollFirstEntry()
          + map.sequencedKeySet() + sorted.reversed() + sorted.getFirst() + sorted.removeLast() + list.toArray(Integer[]::new).length
          + HashMap.<Integer, Integer>newHashMap(n + 3);
    }

NewStreamMethods:
  body: |
    public static Object run(int n) {
      if (n == 6) return Stream.of(new int[] {n}).map(int[]::clone).toList().get(0)[0];
      if (n == 7) return IntStream.empty().max().orElseThrow();
      List<Object> out = new ArrayList<>();
      out.add(Stream.iterate(1, k -> k * 2).takeWhile(k -> k < n).dropWhile(k -> k < 2).collect(Collectors.toUnmodifiableList()));
      out.add(IntStream.iterate(n, k -> k > 0, k -> k - 3).takeWhile(k -> k != 4).dropWhile(k -> k > 9).sum());
      out.add(LongStream.iterate(n, k -> k < 3, k -> k + 1).dropWhile(k -> k < 0).takeWhile(k -> k < 2).max().isEmpty());
      out.add(Stream.iterate(n, k -> k < 3, k -> k + 2).<Integer>mapMulti((k, sink) -> { sink.accept(k); sink.accept(-k); }).toList());
      out.add(Stream.ofNullable(n > 3 ? null : n).collect(Collectors.filtering(k -> k > 0, Collectors.toUnmodifiableSet())));
      out.add(Stream.of(n, n).collect(Collectors.toUnmodifiableMap(k -> k, k -> 1, Integer::sum)));
      Optional.of(n).filter(k -> k > 2).or(() -> n < 0 ? Optional.of(0) : Optional.empty()).ifPresentOrElse(out::add, () -> out.add("none"));
      return out;
    }

NewNumberAndTextMethods:
  body: |
    public static Object run(int n) {
      if (n == 7) return Math.clamp(1.0, Double.NaN, n);
      if (n == 8) return Objects.checkFromIndexSize(2, n, 9);
      int[] digits = {1, n};
      if (n < 0) return Arrays.equals(digits, 1, -n, new int[] {-2}, 0, 1);
      return Math.floorMod(n * 5L, 3) + " " + Math.floorDiv(n * 5L, -3) + " " + Math.ceilDiv(n, 4) + " " + Math.clamp(n, 0, 5) + Math.clamp(n / 2f, 0f, 2f)
          + Math.powExact(n, 8) + Math.absExact(n) + Arrays.compare(digits, new int[] {1, 3, 0}) + Arrays.mismatch(digits, new int[] {1, 3})
          + "a\r\nb\n".repeat(n & 3).lines().count() + new StringBuilder().repeat('x', n & 3).repeat("y", 2) + Character.toString(97 + n)
          + Integer.parseInt("x1234", 1, 2 + (n & 3), 10) + java.math.BigInteger.valueOf(n + 4).multiply(java.math.BigInteger.TWO).sqrt()
          + java.util.regex.Pattern.compile("\\d").matcher("a" + n).replaceAll(match -> "<" + match.group() + ">");
    }

NewBufferMethods:
  body: |
    public static Object run(int n) throws IOException {
      InputStream input = new ByteArrayInputStream(new byte[] {1, 2, 3, 4, 5, 6});
      ByteBuffer buffer = ByteBuffer.allocate(8).put(2, input.readNBytes(n)).position(6).flip();
      byte[] target = new byte[3];
      buffer.get(n / 2, target).rewind();
      if (n == 1) return Arrays.toString(input.readAllBytes());
      return Arrays.toString(target) + input.transferTo(new ByteArrayOutputStream()) + "abcab".indexOf('a', 1, n) + "abcab".indexOf("ab", 1, n);
    }

GatherersAndRecordBounds:
  body: |
    interface Named { String name(); }
    record Tag(String name) implements Named {}
    sealed interface Slot<T> {
      record Full<T>(int index, T content, boolean isMarked) implements Slot<T> {}
    }

    static <T extends Record & Named> String describe(T value, java.lang.Record other) {
      return value.name() + other;
    }

    public static Object run(int n) {
      if (n == 9) return URLDecoder.decode(URLEncoder.encode("a b&", StandardCharsets.UTF_8) + "%21", StandardCharsets.UTF_8);
      List<Integer> numbers = IntStream.range(0, n).boxed().toList();
      List<Slot<String>> slots = List.of(new Slot.Full<>(0, "a", true));
      long count = IntStream.range(0, 1).filter(i -> slots.get(i) instanceof Slot.Full(_, String text, _) && text.length() < n).count();
      return describe(new Tag("a"), new Tag("b")) + count + numbers.stream().gather(Gatherers.windowFixed(n + 3 - n / 2 * 2)).toList()
          + numbers.stream().gather(Gatherers.windowSliding(3)).map(window -> window.get(0)).toList()
          + numbers.stream().gather(Gatherers.fold(() -> "", (text, k) -> text + k)).findFirst().get()
          + Collections.unmodifiableSequencedCollection(numbers.stream().gather(Gatherers.scan(() -> 0, (sum, k) -> sum + k)).toList());
    }
