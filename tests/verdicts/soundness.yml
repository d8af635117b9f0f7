# `main` is the body of Main.main, `members` go beside it, and `top` holds further top-level classes.
# `fails` lists failing inputs. `jvm_options` are those under which plain `java` shows the expected result.
# The order matters: StdoutClosed must not affect the task after it.
- name: StdoutClosed
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 9);
    try (PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, "UTF-8"))) {
      out.print(x);
    }
  no-runtime-exception: not-false
- name: StdoutNullArray
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 9);
    char[] text = x == 7 ? null : new char[] {'a'};
    System.out.print(text);
  no-runtime-exception: not-true
  fails:
  - '7'
- name: StdoutBounds
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 9);
    byte[] buffer = new byte[8];
    System.out.write(buffer, 0, x);
  no-runtime-exception: not-true
  fails:
  - '9'
- name: StdoutIsStderr
  main: |
    PrintStream log = Verifier.nondetBoolean() ? System.out : System.err;
    assert log == System.out;
  valid-assert: not-true
  fails:
  - 'false'
- name: StdoutIsNotStderr
  main: |
    PrintStream log = System.out;
    if (Verifier.nondetBoolean()) assert log != System.err;
  valid-assert: not-false
- name: PostfixUnderUnary
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    class K { static final int[] T = {0}; static int f(int a) { return a > 5 ? (Main.rare(a) ? -T[0]++ : 0) : 2; }
     static int g(int a) { return 5 < a ? (Main.rare(a) ? -T[0]++ : 0) : 2; } }
  main: |
    int x = Verifier.nondetInt();
    int first = K.f(x);
    int second = K.g(x);
    assert first == second;
  valid-assert: not-true
  fails:
  - '123456789'
- name: InheritedOverload
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    class Base {
      static int f(int a) { return 0; }
      static int g(int a) { return Main.rare(a) ? 1 : 0; }
    }
    class Sub extends Base {
      static int f(String s) { return s.length() < 5 ? 1 : 2; }
      static int g(String s) { return 5 > s.length() ? 1 : 2; }
    }
  main: |
    int x = Verifier.nondetInt();
    int first = Sub.f(x);
    int second = Sub.g(x);
    assert first == second;
  valid-assert: not-true
  fails:
  - '123456789'
- name: LambdaInitializesInterface
  members: |
    static int loaded;
      static int register() { return ++loaded; }
  top: |
    interface Op {
      int ID = Main.register();
      int apply(int v);
      default int twice(int v) { return apply(apply(v)); }
    }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 9);
    Op op = v -> v + 1;
    assert op.apply(x) > x && loaded == 0;
  valid-assert: not-true
  fails:
  - '0'
- name: ProbablePrime
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 9);
    assert x != 7 || !BigInteger.valueOf(1007).isProbablePrime(1); // 19 * 53
  valid-assert: not-true
  fails:
  - '7'
- name: JdkIdentityHash
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 9);
    assert MathContext.DECIMAL64.hashCode() >= 0 && MathContext.DECIMAL64.hashCode() < 100000000;
  valid-assert: not-true
  fails:
  - '0'
- name: AssertBeforeClassInit
  top: |
    class Base { static int i; static { Sub.f(); } } class Sub extends Base { static int n; static void f() { assert ++Base.i > 0; } }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 9);
    int v = Sub.n;
    int[] a = new int[1];
    assert --Base.i < 5;
    a[Base.i] = 1;
  no-runtime-exception: not-true
  fails:
  - '0'
- name: FinallyAfterOutOfMemory
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  main: |
    int x = Verifier.nondetInt();
    int n = rare(x) ? Integer.MAX_VALUE : 1;
    long[] a = null;
    try {
      a = new long[n];
    } finally {
      assert a != null;
    }
  valid-assert: not-true
  fails:
  - '123456789'
- name: LambdaNameThroughReference
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Runnable r = () -> {};
    String name = Stream.of(r).map(Object::getClass).map(Class::getName).findFirst().get();
    assert x != 10 || !name.endsWith("/1");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaClassInListText
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Runnable r = () -> {};
    String text = Stream.of(r).map(Object::getClass).collect(Collectors.toList()).toString();
    assert x != 10 || !text.endsWith("/1]");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaClassThroughBoundReference
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Object r = (Runnable) () -> {};
    Supplier<Object> type = r::getClass;
    assert x != 10 || !Stream.generate(type).limit(1).map(Object::toString).findFirst().get().endsWith("/1");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaNameInCastMessage
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Object r = (Runnable) () -> {};
    try { String s = (String) r; } catch (ClassCastException e) { assert x != 10 || !e.getMessage().contains("/1 "); }
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaNameInArrayStoreMessage
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Object[] a = new String[1];
    try { a[0] = (Runnable) () -> {}; } catch (ArrayStoreException e) { assert x != 10 || !e.getMessage().endsWith("/1"); }
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaNameInInitializerCause
  top: |
    class K { static int n = ((String) (Object) (Runnable) () -> {}).length(); }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    try { K.n++; } catch (ExceptionInInitializerError e) { assert x != 10 || !e.getCause().getMessage().contains("/1 "); }
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: NanBitsThroughBufferView
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    float zero = x - x, f = zero / zero;
    java.nio.ByteBuffer bytes = java.nio.ByteBuffer.allocate(4);
    bytes.asFloatBuffer().put(new float[] {f});
    assert bytes.getInt(0) < 0; // holds on x86-64 only
  valid-assert: not-true
- name: PatternMessageLineSeparator
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    try { java.util.regex.Pattern.compile("(" + x); } catch (IllegalArgumentException e) { assert !e.getMessage().contains("\r"); }
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-Dline.separator=\r\n'
- name: HeadlessMessage
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Throwable t = new java.awt.HeadlessException("m");
    assert x != 10 || !"m".equals(t.getLocalizedMessage());
  valid-assert: not-false
  jvm_options: '-Djava.awt.headless=false'
- name: RegexOverflowsDefaultStack
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    char[] text = new char[1 + 30000 * (1 >> (x ^ 10))];
    Arrays.fill(text, 'a');
    for (int i = 0; i < 40000 * (x / 15) + 1; i++) text[0] = 'a';
    try { new String(text).matches("(a|b)*"); } catch (StackOverflowError e) { assert false; }
  valid-assert: not-true
  fails:
  - '10'
- name: PatternOverflowsDefaultStack
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    int depth = 1 + 20000 * (1 >> (x ^ 10));
    char[] text = new char[2 * depth];
    Arrays.fill(text, 0, depth, '('); Arrays.fill(text, depth, 2 * depth, ')');
    for (int i = 0; i < 40000 * (x / 15) + 1; i++) text[0] = '(';
    java.util.regex.Pattern.compile(new String(text));
  no-runtime-exception: not-true
  fails:
  - '10'
- name: HashAfterEarlierHash
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    int h = new Object().hashCode();
    assert x != 10 || h < 1000 && h != 0 && h % 1000 == 1;
  valid-assert: not-false
  jvm_options: '-XX:hashCode=2'
- name: HashParityAfterEarlierHash
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    int h = new Object().hashCode();
    assert x < 10 || (h >> (x - 10) & 7) == 3 || (h >> 9 & 3) == 1;
  valid-assert: not-false
  jvm_options: '-XX:hashCode=0'
- name: StackTraceLength
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || new Throwable().getStackTrace().length == 1;
  valid-assert: not-false
- name: PrintedStackTrace
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    StringWriter text = new StringWriter();
    new Exception().printStackTrace(new PrintWriter(text));
    assert x != 10 || text.toString().split("\n").length == 2;
  valid-assert: not-false
- name: ActiveThreadCount
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || Thread.activeCount() == 1;
  valid-assert: not-false
- name: MainThreadId
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || Thread.currentThread().getId() == 1;
  valid-assert: not-false
- name: SystemClassLoader
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || Main.class.getClassLoader() == ClassLoader.getSystemClassLoader();
  valid-assert: not-false
- name: PropertyWithDefault
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || System.getProperty("java.awt.headless", "unset").equals("unset");
  valid-assert: not-false
- name: NumericPropertyThatIsSet
  main: |
    assert Integer.getInteger("sun.arch.data.model", 0) == 0;
  valid-assert: not-false
- name: EnvironmentThroughReflection
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || System.class.getMethod("getenv", String.class).invoke(null, "HOME") != null;
  valid-assert: not-false
- name: DefaultTimeZone
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || new Date(0).getHours() != 0;
  valid-assert: not-false
  jvm_options: '-Duser.timezone=Europe/Berlin'
- name: DefaultCharset
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || "\u00e9".getBytes().length == 1;
  valid-assert: not-false
  jvm_options: '-Dfile.encoding=ISO-8859-1'
- name: DefaultLocale
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || String.format("%.1f", 0.5).equals("0,5");
  valid-assert: not-false
  jvm_options: '-Duser.language=de -Duser.country=DE'
- name: SharedHashThroughReferenceResult
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Function<Map<String, String>, Object> values = Map::values;
    assert x != 10 || Stream.<Map<String, String>>of(Collections.emptySortedMap()).map(values).mapToInt(Object::hashCode).sum() != 1;
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaNameInRemoteException
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    try { String s = (String) (Object) (Runnable) () -> {}; }
    catch (ClassCastException e) { assert x != 10 || !new java.rmi.RemoteException("m", e).getMessage().contains("/1 "); }
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: StandardInputClass
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || System.in.getClass() == BufferedInputStream.class;
  valid-assert: not-false
- name: LauncherClassByName
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    try { Class.forName("argv.wire.Wire"); assert x != 10; } catch (ClassNotFoundException e) { }
  valid-assert: not-false
- name: ProofInheritedInterfaceMethod
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    interface Source { int get(); } class Base { public int get() { return 1; } }
    class Sub extends Base implements Source { } class Zero implements Source { public int get() { return 0; } }
  main: |
    int x = Verifier.nondetInt();
    Source s = rare(x) ? new Sub() : new Zero();
    assert s.get() == 0;
  valid-assert: not-true
  fails:
  - '123456789'
- name: ProofInterfaceListedAgain
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    interface I { int get(); } class Z implements I { public int get() { return 0; } }
    class T implements I { public int get() { return 0; } } class U extends T { public int get() { return 1; } } class S extends U implements I { }
  main: |
    int x = Verifier.nondetInt();
    I o = rare(x) ? new S() : new Z();
    assert o.get() == 0;
  valid-assert: not-true
  fails:
  - '123456789'
- name: SuppressedLambdaName
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Object r = (Runnable) () -> {};
    try { Stream.of(1).onClose(() -> { throw new IllegalStateException(); }).onClose(() -> { String s = (String) r; }).close(); }
    catch (IllegalStateException e) { assert x != 10 || !Arrays.toString(e.getSuppressed()).contains("/1 "); }
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaClassInExceptionConstructor
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Exception e = new IllegalFormatConversionException('d', ((Runnable) () -> {}).getClass());
    assert x != 10 || !e.getMessage().endsWith("/1");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: SharedArrayInInheritedField
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Vector<Object> modes = new Vector<Object>() {{ elementData = RoundingMode.values(); elementCount = 1; }};
    assert x != 10 || modes.hashCode() != 32;
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: SharedObjectInEventSource
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    EventObject event = new EventObject("") {{ source = Base64.getDecoder(); }};
    assert x != 10 || !event.toString().endsWith("@1]");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: ProgramConstructorReferenceResult
  top: |
    class Buffer extends ByteArrayOutputStream { Buffer() { write(195); write(169); } }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || Stream.generate(Buffer::new).limit(1).collect(Collectors.toList()).toString().length() == 3;
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-Dfile.encoding=ISO-8859-1'
- name: LoggerSourceThreadId
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || new java.util.logging.LogRecord(java.util.logging.Level.INFO, "").getThreadID() == 1;
  valid-assert: not-false
- name: ConstructorReferenceToStatisticsSubclass
  top: |
    class Stats extends DoubleSummaryStatistics { }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    assert x != 10 || Optional.empty().map(o -> null).toString().isEmpty() || Stream.generate(Stats::new).findFirst().toString().contains("0.0");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-Duser.language=de -Duser.country=DE'
- name: InheritedFieldThroughAccessor
  top: |
    class Event extends EventObject { Event() { super(""); } class Setter { void run() { source = System.err; } } }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Event event = new Event();
    event.new Setter().run();
    assert x != 10 || !event.toString().endsWith("@1]");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: LambdaClassInAnnotationException
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Class type = ((Runnable) () -> {}).getClass();
    assert x != 10 || !new EnumConstantNotPresentException(type, "A").getMessage().endsWith("/1.A");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: DefaultMethodHidesJdkMethod
  top: |
    interface Breaking { default void newLine() throws IOException {} }
    class Lines extends BufferedWriter implements Breaking { Lines(Writer out) { super(out); } }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    StringWriter text = new StringWriter();
    Lines lines = new Lines(text);
    lines.newLine();
    lines.flush();
    assert x != 10 || text.toString().length() == 1;
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-Dline.separator=\r\n'
- name: StaticInterfaceMethodHidesJdkMethod
  top: |
    interface Formats { static PrintWriter printf(String format, Object... values) { return null; } }
    class Printer extends PrintWriter implements Formats { Printer(Writer out) { super(out); } }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    StringWriter text = new StringWriter();
    new Printer(text).printf("%.1f", 0.5);
    assert x != 10 || text.toString().equals("0.5");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-Duser.language=de -Duser.country=DE'
- name: DefaultMethodThroughItsInterface
  top: |
    interface Breaking { default void println() {} }
    class Lines extends PrintWriter implements Breaking { Lines(Writer out) { super(out); } }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    StringWriter text = new StringWriter();
    Lines lines = new Lines(text);
    ((Breaking) lines).println();
    assert x != 10 || text.toString().length() == 1;
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-Dline.separator=\r\n'
- name: DefaultMethodPassesSharedObjectToJdk
  top: |
    interface Adding { default boolean add(Object value) { return false; } }
    class Bag extends ArrayList<Object> implements Adding {}
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Bag bag = new Bag();
    ((Adding) bag).add(System.err);
    assert x != 10 || !bag.toString().endsWith("@1]");
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-XX:hashCode=2'
- name: HotExceptionLosesMessage
  members: |
    static String describe(int divisor) { try { return 1 / divisor > 0 ? "a" : "b"; } catch (ArithmeticException e) { return e.getMessage(); } }
  main: |
    boolean hot = Verifier.nondetBoolean();
    for (int i = 0; hot && i < 40000; i++) assert describe(i % 400) != null;
  valid-assert: not-true
  fails:
  - 'true'
  jvm_options: '-Xbatch'
- name: HotExceptionIsShared
  members: |
    static int sink;
    static Object probe(int divisor) { try { sink = 1 / divisor; return null; } catch (ArithmeticException e) { return e; } }
  main: |
    boolean hot = Verifier.nondetBoolean();
    Object previous = null;
    for (int i = 0; hot && i < 40000; i++) { Object thrown = probe(i % 400); if (thrown != null) { assert thrown != previous; previous = thrown; } }
  valid-assert: not-true
  fails:
  - 'true'
  jvm_options: '-Xbatch'
- name: HotExceptionKeepsMessageOnlyInRunner
  members: |
    static String describe(int divisor) { try { return 1 / divisor > 0 ? "a" : "b"; } catch (ArithmeticException e) { return e.getMessage(); } }
  main: |
    boolean hot = Verifier.nondetBoolean();
    boolean lost = !hot;
    for (int i = 0; hot && i < 40000; i++) lost |= describe(i % 400) == null;
    assert lost;
  valid-assert: not-false
  jvm_options: '-Xbatch'
- name: JdkSwallowsExceptionOfAssertion
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    Set<Integer> odd = new AbstractSet<Integer>() {
      int[] missing;
      public int size() { return 1; }
      public Iterator<Integer> iterator() { return null; }
      public boolean contains(Object o) { assert missing.length > 0; return 1 / ((Integer) o - 10) < 2; } };
    odd.equals(Collections.singleton(x));
  no-runtime-exception: not-true
  fails:
  - '10'
  jvm_options: '-da'
- name: NullMessageOnUnselectedPath
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    int[] named = null;
    int mask = 1 / (1 + (x - 10) * (x - 10));
    try { named[0]++; } catch (NullPointerException e) { assert mask * String.valueOf(e.getMessage()).indexOf("named") <= 0; }
  valid-assert: not-true
  fails:
  - '10'
- name: ProofAssertionStatusOfMain
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  main: |
    int x = Verifier.nondetInt();
    if (rare(x) && !Main.class.desiredAssertionStatus()) throw new IllegalStateException();
  no-runtime-exception: not-true
  fails:
  - '123456789'
  jvm_options: '-da'
- name: ProofAssertionStatusOfJdkClass
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  main: |
    int x = Verifier.nondetInt();
    if (rare(x)) assert String.class.desiredAssertionStatus();
  valid-assert: not-true
  fails:
  - '123456789'
- name: ProofAssertionBeforeSubclassInitializes
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    class Base { static int seen = Derived.probe(); }
    class Derived extends Base { static void touch() {} static int probe() { int r = 0; assert (r = 1) > 0; return r; } }
  main: |
    int x = Verifier.nondetInt();
    boolean enabled = false;
    assert enabled = true;
    if (rare(x)) { Derived.touch(); if (Base.seen == 1 && !enabled) throw new IllegalStateException(); }
  no-runtime-exception: not-true
  fails:
  - '123456789'
  jvm_options: '-da'
- name: ProofStaticInterfaceMethodHidesJdkMethod
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    interface Named { static void addSuppressed(Throwable other) {} }
    class Failure extends Exception implements Named {}
  main: |
    int x = Verifier.nondetInt();
    if (rare(x)) new Failure().addSuppressed(null);
  no-runtime-exception: not-true
  fails:
  - '123456789'
- name: ConstructionLocalClassInRecursion
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    class K { static int f(int a, Object o) { class L {} if (a > 5 && Main.rare(a)) return f(0, new L()); return o instanceof L ? 1 : 0; }
     static int g(int a, Object o) { class L {} if (5 < a && Main.rare(a)) return f(0, new L()); return o instanceof L ? 1 : 0; } }
  main: |
    int x = Verifier.nondetInt();
    int first = K.f(x, null);
    int second = K.g(x, null);
    assert first == second;
  valid-assert: not-true
  fails:
  - '123456789'
- name: ConstructionAnonymousClassInRecursion
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    class K { static int f(int a, Object o) { Object n = new Object() {}; if (a > 5 && Main.rare(a)) return f(0, n); return o instanceof Object && o.getClass().equals(n.getClass()) ? 1 : 0; }
     static int g(int a, Object o) { Object n = new Object() {}; if (5 < a && Main.rare(a)) return f(0, n); return o instanceof Object && o.getClass().equals(n.getClass()) ? 1 : 0; } }
  main: |
    int x = Verifier.nondetInt();
    int first = K.f(x, null);
    int second = K.g(x, null);
    assert first == second;
  valid-assert: not-true
  fails:
  - '123456789'
- name: ConstructionHotExceptionIsShared
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    class K { static Object probe(int d) { try { d = 1 / d; return null; } catch (ArithmeticException e) { return e; } }
     static int count() { int n = 0; for (int i = 0; i < 40000; i++) if (probe(0) == probe(0)) n++; return n; }
     static int f(int a) { return a > 5 && Main.rare(a) ? count() : 0; }
     static int g(int a) { return 5 < a && Main.rare(a) ? count() : 0; } }
  main: |
    int x = Verifier.nondetInt();
    int first = K.f(x);
    int second = K.g(x);
    assert first == second;
  valid-assert: not-true
  fails:
  - '123456789'
  jvm_options: '-Xbatch'
- name: HotExceptionSuppressesItself
  members: |
    static int divide(int d) { return 1 / d; }
  main: |
    boolean hot = Verifier.nondetBoolean();
    for (int i = 0; hot && i < 40000; i++) { int d = i % 400; try (AutoCloseable resource = () -> divide(d)) { divide(d); } catch (ArithmeticException e) { } }
  no-runtime-exception: not-true
  fails:
  - 'true'
  jvm_options: '-Xbatch'
- name: HotExceptionInInitializerError
  members: |
    static int divide(int d) { return 1 / d; }
  top: |
    class Broken { static int v = Main.divide(0); static void touch() {} }
  main: |
    boolean hot = Verifier.nondetBoolean();
    for (int i = 0; hot && i < 40000; i++) try { divide(i % 400); } catch (ArithmeticException e) { }
    try { Broken.touch(); } catch (ExceptionInInitializerError e) { assert e.getCause().getMessage() != null; }
  valid-assert: not-true
  fails:
  - 'true'
  jvm_options: '-Xbatch'
- name: HotExceptionAfterSwallowedOnes
  members: |
    static int read(int[] a) { return a[0]; }
  main: |
    boolean hot = Verifier.nondetBoolean();
    Set<Integer> odd = new AbstractSet<Integer>() { public int size() { return 1; } public Iterator<Integer> iterator() { return null; }
      public boolean contains(Object o) { return read(null) > 0; } };
    int[] one = {1};
    for (int i = 0; hot && i < 40000; i++) if (i % 400 == 0) odd.equals(Collections.singleton(1)); else read(one);
    try { read(null); } catch (NullPointerException e) { e.addSuppressed(new Error()); assert e.getSuppressed().length == 1; }
  valid-assert: not-true
  fails:
  - 'true'
  jvm_options: '-Xbatch'
- name: SuperCallFromAbstractClass
  top: |
    interface Breaking { void println(); }
    abstract class Middle extends PrintWriter implements Breaking { Middle(Writer out) { super(out); } }
    class Lines extends Middle { Lines(Writer out) { super(out); } public void println() { super.println(); } }
  main: |
    int x = Verifier.nondetInt();
    Verifier.assume(x >= 0 && x <= 15);
    StringWriter text = new StringWriter();
    new Lines(text).println();
    assert x != 10 || text.toString().length() == 1;
  valid-assert: not-true
  fails:
  - '10'
  jvm_options: '-Dline.separator=\r\n'
- name: ProofSuperCallReachesJdk
  members: |
    static boolean rare(int x) { x *= 0x9E3779B1; x ^= x >>> 15; x *= 0x85EBCA6B; x ^= x >>> 13; return x == 1503798135; }
  top: |
    interface Tracing { void setStackTrace(StackTraceElement[] frames); }
    abstract class Middle extends Exception implements Tracing {}
    class Failure extends Middle { public void setStackTrace(StackTraceElement[] frames) { super.setStackTrace(frames); } }
  main: |
    int x = Verifier.nondetInt();
    if (rare(x)) new Failure().setStackTrace(null);
  no-runtime-exception: not-true
  fails:
  - '123456789'
