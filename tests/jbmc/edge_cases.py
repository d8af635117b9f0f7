"""Programs that unscreened JBMC may interpret differently from the JVM: members, classes, statements."""

TRY_TEMPLATE = "try {{ {} h = h * 10 + 1; }} catch (RuntimeException e) {{ h = h * 10 + 2; }}"


def wrap_in_try(*statements):
    return " ".join(map(TRY_TEMPLATE.format, statements))


# The screen accepts these, so JBMC must agree with the JVM.
ACCEPTED_CASES = {
    "shifts": (
        "",
        "",
        "h = (IN(int, -99) >> IN(int, 33)) + (IN(long, -5L) >>> IN(int, -3)) + (77 >>> IN(int, 64));",
    ),
    "not a number": (
        "",
        "",
        "h = (int) IN(float, Float.NaN) + 3 * (long) IN(double, Double.NaN) + (char) IN(double, 1e30);",
    ),
    "division": (
        "",
        "",
        "h = (long) (IN(float, 1e-45f) / IN(float, 0x1.338c2p-127f) * 0x1p50) + (IN(float, 1f)"
        " / IN(float, 0.99999994f) > 1 ? 7 : 0);",
    ),
    "double division": (
        "",
        "",
        "h = (long) (IN(double, 4.9e-324) / 0x1.338c2p-1023 * 0x1p108) + (IN(double, 1d)"
        " / 0x1.fffffffffffffp-1 > 1 ? 7 : 0);",
    ),
    "read before call": (
        "static int s; int f; static int[] a = {1}; static Main m = new Main();"
        "static int bump() { s += 1; m.f += 10; a[0] += 100; return 0; }",
        "",
        "h = s + (m.f + (a[0] + bump()));",
    ),
    "throw before call": (
        "static int note() { h += 5; return 0; } static void use(int a, int b) {}",
        "",
        "int[] none = null; " + wrap_in_try("use(1 / IN(int, 0), note());", "use(none.length, note());"),
    ),
    "which exception": (
        "",
        "",
        "int[] a = {1}, none = null; try { a[5] = 1 / IN(int, 0); } catch (ArithmeticException e) { h += 1; }"
        " catch (RuntimeException e) { h += 2; }"
        " try { none[IN(int, -1)] = 1; } catch (NullPointerException e) { h += 10; }"
        " catch (RuntimeException e) {}"
        " try { h += none[IN(int, -1)]; } catch (NullPointerException e) { h += 100; }"
        " catch (RuntimeException e) {}"
        " try { h += a[IN(int, -1)]; } catch (IndexOutOfBoundsException e) { h += 1000; }",
    ),
    "unused values": (
        "int f; Object o;",
        "",
        'Main none = null; Object text = ""; Object[] empty = {}; RuntimeException nothing = null;'
        + wrap_in_try(
            "boolean b = none.o instanceof Main;",
            "Object x = (Main) empty[0];",
            "Object x = (Main) text;",
            "Object x = (Main) none.o;",
            "if (IN(int, 1) > 0) throw nothing;",
            "none.f = 1;",
            "none.f++;",
            "Object x = empty.clone(); empty = null; x = empty.clone();",
        ),
    ),
    "array sizes": (
        "",
        "",
        wrap_in_try(
            "Object a = new int[1][IN(int, -1)];",
            "Object a = new int[0][IN(int, -1)];",
            "Object a = new Main[IN(int, -1)];",
        )
        + "int[][][] cube = new int[2][IN(int, 3)][]; cube[0][1] = new int[1];"
        " h += cube[1][1] == null ? 100 : 0;"
        + "long[] zeros = new long[IN(int, 900)]; h += zeros[IN(int, 899)];",
    ),
    "narrow arrays": (
        "",
        "",
        "boolean[] z = new boolean[2]; z[IN(int, 1)] = true; byte[] b = {(byte) IN(int, 200)};"
        " char[] c = {(char) IN(int, -1)};"
        " short[] s = {(short) IN(int, 40000)}; boolean[] y = z.clone(); z[1] = false;"
        " byte[] d = b.clone(); b[0]++;"
        " h = (y[1] ? 7 : 0) + (z[1] ? 1 : 0) + b[0] + d[0] * 3 + c.clone()[0] + s.clone()[0];",
    ),
    "initialisers": (
        "",
        "class A { static int[] t = new int[4]; static { for (int i = 0; i < 4; i++) t[i] = i * i; }"
        " static int x = 7; }"
        "class B extends A implements I { static final long Y = id(5); static int id(int n) { return n; } }"
        "interface I { int[] Z = {8}; }",
        "B.x += IN(int, 1); h = A.x * 1000 + B.t[3] * 100 + B.Y * 10 + B.Z[0];",
    ),
    "dispatch": (
        "",
        "interface I { int m(); static int s() { return 3; } } interface J extends I {}"
        "class P { public int m() { return 1; } private int p() { return 1; } int q() { return p(); }"
        " int f = 1; }"
        "class Q extends P implements J { int p() { return 2; } int f = 2;"
        " public int m() { return super.m(); } }"
        " class R extends Q { public int m() { return 5; } }"
        "class S extends R {} abstract class T implements J {}"
        " class U extends T { public int m() { return 7; } }"
        "abstract class G<X> { abstract X get(X x); } class H extends G<P> { Q get(P x) { return (Q) x; } }",
        "I[] all = {new Q(), new R(), new S(), new U()}; for (int i = 0; i < 4;"
        " i++) h = h * 10 + all[IN(int, 3) - i].m();"
        " Q q = new S(); T t = new U(); J j = q; G<P> g = new H();"
        " h = h * 10000 + q.q() * 1000 + q.f * 100 + ((P) q).f * 10 + t.m() + j.m() + I.s() + g.get(q).m();",
    ),
    "inner classes": (
        "int f = 3; class In { int g() { return f++; } } interface F { int of(); }",
        "",
        "Main m = new Main(), none = null; final int k = IN(int, 4);"
        " F f = new F() { public int of() { return k; } };"
        " h = m.new In().g() + m.f * f.of();" + wrap_in_try("none.new In();"),
    ),
    "finally": (
        "static int f(int n) { try { try { return 10 / n; } finally { h += 3; if (n == 2) h--; } }"
        " catch (ArithmeticException e) { throw new NoSuchElementException(); } finally { h *= 2; } }"
        " static void g() throws java.io.IOException { throw new java.io.EOFException(); }",
        "",
        "h += f(IN(int, 2)); h += f(IN(int, 5)); try { g(); } catch (RuntimeException e) { h = 0; }"
        " catch (java.io.IOException e) { h++; }" + wrap_in_try("f(IN(int, 0));"),
    ),
    "boxes": (
        "",
        "",
        "Integer i = IN(int, 1000), none = null; Long l = IN(long, -7L);"
        " Character c = (char) IN(int, 40000); Byte b = (byte) -3;"
        " Short s = (short) -300; Boolean z = IN(int, 1) > 0; Double d = IN(double, 2.5);"
        " Float f = IN(float, 8f); i++;"
        " Object o = l; h = i + l + c + b + s + (z ? 1 : 0) + (long) (d * f) + (o instanceof Long ? 50 : 0);"
        + wrap_in_try("h += none;", "h += (Integer) o;", "o = (String) o;"),
    ),
    "strings": (
        'static final String A = "a"; static String b() { return "a"; }',
        "",
        'Object a = A, made = "" + (char) IN(int, 97), other = "A";'
        " h = (a == b() ? 1 : 0) + (a == made ? 10 : 0) + (a == other ? 100 : 0)"
        " + (made instanceof String ? 1000 : 0)"
        " + (a instanceof String ? 10000 : 0);",
    ),
    "null string builder": ("", "", "StringBuilder none = null;" + wrap_in_try("none.append(1);")),
    "assertions": (
        "static boolean count() { h++; return true; }",
        "",
        "assert count(); assert IN(int, 1) > 0 : 1 / 0;",
    ),
    "library": (
        "",
        "",
        "int[] a = {1, 2, 3, 4}; System.arraycopy(a, 0, a, IN(int, 1), 3);"
        " char[] c = Arrays.copyOf(new char[] {7}, IN(int, 2));"
        " byte[] b = new byte[2]; Arrays.fill(b, (byte) 9); System.arraycopy(new byte[1], 0, b, 1, 1);"
        " h = a[3] * 1000 + c[0] + c[1] + b[0] + b[1] + Math.floorMod(IN(int, -7), 3)"
        " + Long.bitCount(IN(long, -2L));"
        + wrap_in_try(
            "Math.addExact(IN(int, 2147483647), 1);",
            "Objects.requireNonNull(null);",
            "System.arraycopy(a, 2, a, 0, 3);",
        ),
    ),
    "recursion": (
        "static int f(int n) { int local = n * 2; return n == 0 ? 1 : local + f(n - 1) * local; }",
        "",
        "int x = IN(int, 3); x += 1000; x -= 1000; h = f(x++ + --x - 2);",
    ),
}

# The screen rejects these, with a reason that contains the key.
REJECTED_CASES = {
    "the JIT compiler may share": ("", "", "int[] a = {}, b = {};" + wrap_in_try("h = a == b ? 0 : a[0];")),
    "inherits m, a method of its interface": (
        "",
        "interface I { int m(); } class P { public int m() { return 1; } } class Q extends P implements I {}",
        "I i = new Q(); h = i.m();",
    ),
    "remainder of floating": ("", "", "h = (long) (IN(double, -5.5) % 2.0 * 10);"),
    "lambda": ("", "", "Runnable r = () -> h++; r.run();"),
    "synchronized": ("", "", "Object none = null; " + wrap_in_try("synchronized (none) { h++; }")),
    "java.util.ArrayList": ("", "", wrap_in_try("new ArrayList<Integer>().get(0);")),
    "java.lang.Math.sqrt": ("", "", "h = (long) (1e9 * Math.sqrt(IN(double, 3d)));"),
    "java.lang.String.length": ("", "", 'h = "abc".length();'),
    "java.lang.Object.equals": (
        "",
        "interface I { boolean equals(Object o); } class C implements I {}",
        "I i = new C(); h = i.equals(i) ? 1 : 0;",
    ),
    "extends java.util.Random": ("", "class R extends Random {}", "h = new R() == null ? 1 : 0;"),
    "may be seen as one of java.lang.Object": (
        "",
        "",
        "Object[] a = new String[1];" + wrap_in_try("a[0] = new Main();"),
    ),
    "may be seen as one of A": (
        "",
        "class A {} class B extends A {} class C extends A {}",
        wrap_in_try("(IN(int, 1) > 0 ? new B[1] : new C[1])[0] = new C();"),
    ),
    "one of I may be": ("", "", "Object[] a = new int[1][1];" + wrap_in_try("a[0] = new Main();")),
    "the type [Ljava.lang.Object;": ("", "", wrap_in_try("((Object[]) new String[1])[0] = new Main();")),
    "identity of what valueOf": ("", "", "Integer a = IN(int, 5), b = IN(int, 5); h = a == b ? 1 : 0;"),
    "initialiser of A uses Main.h": ("", "class A { static long x = Main.h; }", "h = 4; h += A.x;"),
    "initialiser of B uses Main.h": (
        "",
        "class B { static { set(); } static void set() { Main.h = 1; } }",
        "new B();",
    ),
    "catch of java.lang.Throwable": (
        "",
        "class A { static int x = 1 / 0; }",
        "try { h = A.x; } catch (Throwable e) { h = 2; }",
    ),
    "text of an object": ('public String toString() { h++; return ""; }', "", 'String s = "" + new Main();'),
    "defines fillInStackTrace": (
        "",
        "class E extends RuntimeException { public Throwable fillInStackTrace() { Main.h++; return this; } }",
        "new E();",
    ),
    "default method": (
        "",
        "interface I { default int m() { return 1; } } class C implements I {}",
        "h = new C().m();",
    ),
    "class literal": ("", "", "Object c = Main.class; h = c instanceof String ? 1 : 0;"),
    "does not throw at once": ("", "", "Error kept = new AssertionError(); h = 1;"),
}
