# For each feature, code that has it and near misses. Text that declares no top-level type is the body of
# `class A`, and every file imports java.util.* and java.util.function.*.
loops:
  has: ["void f() { for (;;) {} }", "void f(int[] a) { for (int x : a) {} }", "void f() { do {} while (true); }",
        "Runnable r = () -> { while (true) {} };"]
  lacks: ["/* for (;;) {} */ String s = \"while (true) {}\";", "void f(List<A> l) { l.forEach(a -> {}); }"]
nested loops:
  has: ["void f() { for (;;) if (true) while (true) {} }"]
  lacks: ["void f() { for (;;) {} } void g() { do {} while (false); for (;;) {} }",
          "void f() { for (;;) new Object() { void g() { for (;;) {} } }; }"]
conditionals:
  has: ["int f(int x) { return x > 0 ? 1 : 0; }", "record A(int x) { int f() { if (x > 0) return 1; return 0; } }"]
  lacks: ["boolean f(int x) { return x > 0 && x < 9; }", "List<?> l;"]
switch statements:
  has: ["void f(int x) { switch (x) { case 1: break; } }", "int f(int x) { return switch (x) { default -> 1; }; }"]
  lacks: ["void f(int x) { if (x == 1) {} else if (x == 2) {} }"]
recursion:
  has:
    - "int f(int n) { return n < 1 ? 0 : f(n - 1); }"
    - "A(int n) { if (n > 0) new A(n - 1); }"
    - "A next = new A();"
    - "class A { static void a() { B.b(); } } class B { static void b() { A.a(); } }"
    - "List<A> kids; void walk() { kids.forEach(kid -> kid.walk()); }"
    - "List<A> kids; int sum() { return kids.stream().mapToInt(A::sum).sum(); }"
    - "Map<String, A> m; void f() { for (var e : m.entrySet()) e.getValue().f(); }"
    - "interface E { int v(); } class Neg implements E { E e; public int v() { return -e.v(); } }"
    - "void f(long x) { f(1); } void f(Integer x) {}"
    - "void f(int... xs) { f(1, 2, 3); }"
    - "void f() { new B().g(); } class B { void g() { f(); } }"
    - "void f(Object o) { if (o instanceof A a) a.f(null); }"
  lacks:
    - "void a() { b(); c(); } void b() { h(); } void c() { h(); } void h() {}"
    - "int a(int x) { return Math.abs(x) + b(x); } int b(int x) { return Math.abs(x); }"
    - "void f(int x) { f(\"\" + x); } void f(String s) {}"
    - "void f(Object o) { f((String) o); } void f(String s) {}"
    - "void f(int x) { f(x * 1L); } void f(long x) {}"
    - "void f(Object o) { f(Missing.value()); } void f(String s) {}"
    - "<T extends Comparable<T>> void f(Object o, T t) { f(t, t); } void f(Comparable<?> a, Comparable<?> b) {}"
    - "A() { this(1); } A(int x) {}"
    - "static final A I = new A();"
    - "List<A> l; int size() { return l.size(); }"
    - "Object o; public String toString() { return o.toString(); }"
    - "class B { void f() {} } class A extends B { void f() { super.f(); } }"
    - "class A extends Missing { void f(int x) { f(\"\"); } }"
    - "void f(javax.swing.JButton b) { b.addActionListener(e -> f(b)); }"
    - "B b; void f() { { A b = null; } b.f(); } static class B { void f() {} }"
exception-based control flow:
  has: ["void f() { throw new Error(); }", "void f() { try {} finally {} }"]
  lacks: ["void f() throws Exception { assert true; }"]
arrays:
  has: ["int a[];", "void f() { int x, y[]; }", "void f(String s) { s.toCharArray(); }", "void f(int... xs) {}",
        "public static void main(String[] args) { System.out.println(args[0]); }"]
  lacks: ["public static void main(String[] args) {}", "String s = String.format(\"%d\", 1);"]
collections:
  has: ["Object o = new ArrayDeque<A>();", "Object o = Arrays.asList();", "class A extends AbstractList<A> {}",
        "<T extends Set<A>> void f(T t) {}", "Object o = new java.util.concurrent.DelayQueue<>();"]
  lacks: ["import java.util.List; class A {}", "class List {} class A { List l; }",
          "import java.awt.List; class A { List l; }", "<List> void f(List l) {}", "Map<A, A> m;"]
maps:
  has: ["Properties p;", "Object o = System.getenv();", "class B extends TreeMap<A, A> {} class A { B b; }"]
  lacks: ["class Map {} class A { Map m = new Map(); }", "import game.Map; class A { Map m; }",
          "void f() { class HashMap {} new HashMap(); }",
          "class B { static class Map {} } class A extends B { Map m; }"]
recursive data structures:
  has: ["class A<T> { T v; A<T> next; }", "class A { Edge e; } class Edge { A to; }", "A[] kids;",
        "Map<String, List<A>> kids;", "interface E {} record Add(E left, E right) implements E {}"]
  lacks: ["static final A I = new A();", "Class<A> c; Comparator<A> order;", "Object next;",
          "class A { B b; } class B { int x; }", "A copy(A other) { A local = other; return local; }"]
integers:
  has: ["char c;", "List<Long> l;", "Object f(String s) { return s.length(); }"]
  lacks: ["double f(double x) { return x * 2; }", "class Integer {} class A { Integer i; }"]
floats:
  has: ["void f(java.util.List<Double> l) { for (double d : l) {} }", "boolean f(int x) { return x > 0.5; }",
        "Object o = Math.PI;", "int f(int x) { return (int) Math.sqrt(x); }"]
  lacks: ["int f(int x) { return Math.abs(x); }", "String s = \"1.5\"; int hex = 0x1F;"]
boolean:
  has: ["boolean b;", "void f(String s) { if (s.isEmpty()) {} }"]
  lacks: ["void f(int x) { while (true) if (x > 0) return; }"]
enumerations:
  has: ["enum E { X }", "Object o = java.util.concurrent.TimeUnit.DAYS;"]
  lacks: ["Enumeration<A> e;"]
strings:
  has: ["StringBuilder b;", "Object o = \"x\";", "Object o = toString();"]
  lacks: ["public static void main(String[] args) {}", "@SuppressWarnings(\"all\") char c;"]
inheritance:
  has: ["class A extends Exception {}", "class A implements Cloneable {}", "interface I extends Cloneable {}"]
  lacks: ["class A<T extends Number> { List<? extends A<T>> l; }", "enum E { X }"]
interfaces:
  has: ["interface I {}", "enum A implements Runnable { X; public void run() {} }",
        "class A implements Missing {}", "Object o = new Cloneable() {};"]
  lacks: ["List<A> l;", "@interface Note {}", "Object o = new Object() {};"]
anonymous classes:
  has: ["Object o = new Object() {};"]
  lacks: ["Object o = new int[] {}; Runnable r = () -> {};"]
abstract classes:
  has: ["abstract class A {}"]
  lacks: ["abstract interface I {}", "@Note(\" abstract \") class A {}"]
polymorphism:
  has:
    - "interface S { int a(); } class Q implements S { public int a() { return 1; } } class A { int f() { S s = new Q(); return s.a(); } }"
    - "class B { void g() {} void f() { g(); } } class A extends B { void g() {} }"
    - "class B<T> { void g(T t) {} } class A extends B<String> { void g(String s) {} void f(B<String> b) { b.g(null); } }"
    - "public String toString() { return null; } Object f(Object o) { return o.toString(); }"
  lacks:
    - "boolean f(String s) { return s.equals(\"x\"); }"
    - "class B { void g() {} } class A extends B { void g() { super.g(); } void f() { g(); } }"
    - "class B { void g(int x) {} void f() { g(1); } } class A extends B { void g(long x) {} }"
    - "class B { static void g() {} void f() { g(); } } class A extends B { static void g() {} }"
generics:
  has: ["<T> T id(T x) { return x; }", "class A<T> {}", "Object o = new ArrayList<>();"]
  lacks: ["List l; boolean f(int a, int b) { return a < b && b > a; }"]
raw types:
  has: ["List l;", "Object o = new HashMap();", "List<Map.Entry> l;", "class B<T> {} class A extends B {}"]
  lacks: ["Object f() { return java.util.List.class; }", "boolean f(Object o) { return o instanceof List; }",
          "Map.Entry<A, A> e; Object o = List.of(); Object p = new ArrayList<>();", "Supplier<Object> s = HashMap::new;"]
object casting:
  has: ["A f(Object o) { return (A) o; }", "int f(Object o) { return (int) o; }"]
  lacks: ["int f(long x) { return (int) x; }", "Object o = (Runnable) () -> {};"]
primitive casting:
  has: ["int f(long x) { return (int) x; }", "long f(int x) { return x; }", "void f(int x) { double d = x; }",
        "void f(int x, double d) { x += d; }", "void f(int x) { Math.sqrt(x); }"]
  lacks: ["long x = 1; byte b = -1 + 2;", "A f(Object o) { return (A) o; }", "int f(int x) { return Math.abs(x); }"]
instance methods:
  has: ["void f() {}"]
  lacks: ["A() {} static void f() {}", "record A(int x) {}"]
static methods:
  has: ["static void f() {}", "static int main(int x) { return x; }"]
  lacks: ["public static void main(String... args) { Math.abs(1); }", "enum E { X }"]
threads:
  has: ["class A implements Runnable { public void run() {} }",
        "void f() { java.util.concurrent.Executors.newFixedThreadPool(2).submit(() -> 1); }",
        "void f(List<A> l) { l.stream().parallel().count(); }", "void f() { new Thread().start(); }"]
  lacks: ["class Thread {} class A { Thread t; }", "java.util.concurrent.TimeUnit unit;"]
synchronization:
  has: ["void f(java.util.concurrent.Semaphore s) throws Exception { s.acquire(); }", "synchronized void f() {}",
        "void f() { synchronized (this) {} }", "volatile int x;", "void f() { notifyAll(); }",
        "java.util.concurrent.atomic.AtomicLong n;"]
  lacks: ["void notify(A a) {} void f() { notify(this); } // synchronized", "class Lock {} class A { Lock l; }"]
interleavings:
  has: ["class A extends Thread { synchronized void f() {} }"]
  lacks: ["class A extends Thread {}", "synchronized void f() {}"]
lambdas:
  has: ["IntUnaryOperator f = x -> x;", "void f() { Missing.run(() -> {}); }"]
  lacks: ["void f(int x) { switch (x) { default -> {} } }", "IntUnaryOperator f = Math::abs;"]
Network and File I/O:
  has: ["java.net.Socket s;", "import java.io.*; class A { Object o = new FileReader(\"x\"); }",
        "import static java.nio.file.Paths.get; class A { Object o = get(\"x\"); }",
        "Object o = new java.io.PrintStream(\"x\");"]
  lacks: ["byte[] f(String s) { return s.getBytes(java.nio.charset.StandardCharsets.UTF_8); }",
          "void f() { System.out.println(); }", "class A implements java.io.Serializable { java.io.IOException e; }",
          "java.nio.ByteBuffer b; java.io.StringWriter w;"]
GUI:
  has: ["import javafx.scene.control.Button; class A { Button b = new Button(); }",
        "import javafx.scene.*; import javafx.stage.*; class A { Stage s; }",
        "void f() { javafx.application.Platform.exit(); }", "import javax.swing.*; class A extends JFrame {}"]
  lacks: ["import javax.swing.*; class A { Button b; }", "class JFrame {} class A extends JFrame {}"]
RE Pattern Syntax:
  has: ["boolean f(String s) { return s.matches(\"a+b*\"); }", "java.util.regex.Matcher m;",
        "void f(List<String> l) { l.forEach(s -> s.trim().split(\",\")); }"]
  lacks: ["void f(String s) { s.replace(\"a+\", \"\"); }", "void f(List<A> l) { l.replaceAll(a -> a); }",
          "boolean matches(String s) { return true; } boolean b = matches(\"a\");"]
streams:
  has: ["long f(List<A> l) { return l.stream().count(); }", "Object o = \"x\".chars();"]
  lacks: ["java.io.InputStream in; A stream() { return null; } Object o = stream();"]
reflection:
  has: ["void f() throws Exception { Class.forName(\"A\"); }", "Object o = getClass().getMethods();"]
  lacks: ["boolean f(Object o) { return getClass() == o.getClass(); } String s = A.class.getName();"]
Math:
  has: ["import static java.lang.Math.*; class A { int x = max(1, 2); }", "double d = StrictMath.sin(1);",
        "IntUnaryOperator f = Math::abs;"]
  lacks: ["class Math { static int abs(int x) { return x; } } class A { int x = Math.abs(1); }",
          "import static java.lang.Math.*; class A { int max(int a, int b) { return a; } int x = max(1, 2); }"]
bit operations:
  has: ["int f(int x) { return x >>> 1; }", "void f(long x) { x ^= 1; }", "int f(int x) { return ~x; }"]
  lacks: ["boolean f(boolean a, int x) { a |= x > 0; return a & !a; }", "List<List<A>> l;",
          "void f() { try {} catch (Error | Exception e) {} }"]
division:
  has: ["int f(int x) { return 1 / x; }", "void f(int x) { x %= 2; }"]
  lacks: ["int half = 4 / 2; // a / b"]
long integers:
  has: ["long x;", "Object o = System.nanoTime();"]
  lacks: ["int x; Integer y;"]
big numbers:
  has: ["Object o = java.math.BigInteger.ONE;"]
  lacks: ["java.math.RoundingMode m;"]
boxing:
  has: ["Integer i = 1;", "int f(Map<A, Integer> m) { return m.get(this) + 1; }", "void f(List<Long> l) { l.add(1L); }",
        "void f(Boolean b) { if (b) {} }", "void f(Set<Integer> s) { for (int x : s) {} }",
        "Function<String, Integer> f = s -> s.length();", "Object[] a = {1};"]
  lacks: ["void f(List<Integer> l) { l.remove(0); }", "boolean f(Integer a, Integer b) { return a == b; }",
          "String f(int x) { return \"\" + x; }", "void f(int x) { System.out.println(x); }",
          "Object o = new int[1];", "int x = Missing.value();"]
string concatenation:
  has: ["Object f(A a) { return 1 + a.toString(); }", "void f(String s) { s += 1; }"]
  lacks: ["int f(String s) { return s.length() + 'c'; }"]
multidimensional arrays:
  has: ["Object o = new int[2][];", "int[] a[];"]
  lacks: ["int f(int[] a) { return a[a[0]]; }"]
varargs:
  has: ["void f(final String... s) {}", "void f(String @Note ... s) {}"]
  lacks: ["void f(String[] s) {}", "public static void main(String... args) {}"]
iterators:
  has: ["void f(List<A> l) { l.listIterator(); }"]
  lacks: ["void f(List<A> l) { for (A a : l) {} }"]
optionals:
  has: ["void f(List<A> l) { l.stream().findFirst(); }"]
  lacks: ["class Optional {} class A { Optional o; }"]
dates and times:
  has: ["java.time.Duration d;", "GregorianCalendar c;"]
  lacks: ["import shop.Date; class A { Date d; }"]
method references:
  has: ["Supplier<A> s = A::new;", "IntFunction<int[]> f = int[]::new;"]
  lacks: ["Supplier<A> s = () -> new A();"]
try-with-resources:
  has: ["void f(AutoCloseable c) throws Exception { try (c; var d = c) {} }"]
  lacks: ["void f() { try {} finally {} }"]
finally blocks:
  has: ["void f() { try {} finally {} }"]
  lacks: ["void f() { try {} catch (final Error e) {} }"]
labelled jumps:
  has: ["void f() { out: for (;;) continue out; }"]
  lacks: ["void f() { out: for (;;) break; }"]
type tests:
  has: ["boolean f(Object o) { return o instanceof A; }"]
  lacks: ["A f(Object o) { return (A) o; }"]
static state:
  has: ["static int x;", "static {}"]
  lacks: ["static final int X = 1; int y;", "interface I { int X = 1; }"]
inner classes:
  has: ["class A { class B {} Object f(A a) { return a.new B(); } }", "void f() { class B {} }"]
  lacks: ["static class B {} enum E {}", "interface I { class B {} }"]
default methods:
  has: ["interface I { default void f() {} }"]
  lacks: ["@interface N { int v() default 1; }"]
native methods:
  has: ["native void f();"]
  lacks: ["interface I { void f(); }"]
records:
  has: ["record P(int x, int... ys) { P {} }"]
  lacks: ["int record;"]
sealed types:
  has: ["sealed interface S permits B {} final class B implements S {}"]
  lacks: ["non-sealed class A extends Missing {}"]
patterns:
  has: ["boolean f(Object o) { return o instanceof String s; }",
        "record P(int x) { int f(Object o) { return switch (o) { case P(var x) when x > 0 -> x; default -> 0; }; } }",
        "record P(int x) {} class A { record Q(P p) {} boolean f(Object o) { return o instanceof A.Q(P(int x)); } }"]
  lacks: ["boolean f(Object o) { return o instanceof String; }"]
switch expressions:
  has: ["int f(int x) { return switch (x) { default: yield 1; }; }"]
  lacks: ["void f(int x) { switch (x) { default -> f(1); }; if (x > 0) switch (x) {} }"]
