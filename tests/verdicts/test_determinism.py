"""Allowed members of the JDK are refused for exactly the values that make them nondeterministic."""

import pytest

from argv.java.allowlist import is_allowed

MEMBERS = """interface Hasher { int hash(RoundingMode mode); }
    static RoundingMode field; static RoundingMode getMode() { return RoundingMode.UP; }
    static void log(java.io.PrintStream out, Object value) { out.println(value); }"""
HASH = "an identity hash"
NONDETERMINISTIC_CASES = [
    ("BigInteger.valueOf(1007).isProbablePrime(1);", "isProbablePrime"),
    ("MathContext.DECIMAL64.hashCode();", HASH),
    ("Objects.hash(MathContext.DECIMAL64, 1);", HASH),
    ("new HashMap<Object, Object>().put(getMode(), 1);", HASH),
    ("Object[] modes = RoundingMode.values().clone(); modes[0].hashCode();", HASH),
    ("Arrays.hashCode(RoundingMode.values());", HASH),
    ("EnumSet.allOf(getMode().getDeclaringClass()).hashCode();", HASH),
    ("Stream.generate(Main::getMode).limit(1).distinct().count();", HASH),
    ("Stream.of(1).collect(Collectors.groupingBy(Object::getClass));", HASH),
    ("Hasher hasher = RoundingMode::hashCode; hasher.hash(getMode());", HASH),
    ("IntSupplier supplier = getMode()::hashCode; supplier.getAsInt();", HASH),
    ("Collectors.toList().characteristics().hashCode();", HASH),
    ("Comparator.naturalOrder().hashCode();", HASH),
    ("String.valueOf(Collections.emptyList().iterator());", HASH),
    ("Optional.of(Base64.getEncoder()).toString();", HASH),
    ("Runnable lambda = () -> {}; lambda.getClass().getName();", HASH),
    ("String.valueOf(IntStream.of(1).summaryStatistics());", "locale"),
    ("String.valueOf(new java.io.ByteArrayOutputStream());", "charset"),
    ("StreamSupport.stream(Arrays.asList(1).spliterator(), true);", "parallel"),
    ("Float.floatToRawIntBits(Float.NaN);", "NaN"),
    ("Math.copySign(1, Double.NaN);", "NaN"),
]


@pytest.mark.parametrize(("main", "reason"), NONDETERMINISTIC_CASES)
def test_a_run_stops_where_its_result_could_differ_between_jvms(session, main, reason):
    run = session(main, MEMBERS).run_once([])
    assert run.ending == "outside"
    assert reason in run.detail


def test_deterministic_uses_of_streams_and_shared_objects_have_verdicts(decision):
    main = """boolean flag = nondetBoolean();
        List<String> names = Arrays.asList("b1", "a2", flag ? "c" : "d");
        Map<Integer, List<String>> groups = names.stream().collect(Collectors.groupingBy(String::length));
        groups.keySet().forEach(System.out::println);
        field = Objects.requireNonNull(getMode()); log(System.out, field); log(System.err, Main.class);
        Iterable<String> iterable = names::iterator;
        IntSummaryStatistics lengths =
            StreamSupport.stream(iterable.spliterator(), false).mapToInt(String::length).summaryStatistics();
        Optional<String> first = names.stream().filter(java.util.regex.Pattern.compile("\\\\d").asPredicate())
            .map(Function.identity()).distinct().min(String.CASE_INSENSITIVE_ORDER::compare);
        assert groups.get(2).size() == 2 && lengths.getSum() == 5 && first.get().equals("a2");
        assert BigDecimal.ONE.round(MathContext.DECIMAL64).hashCode() == BigDecimal.ONE.hashCode();
        assert Double.doubleToRawLongBits(0) == 0 && ("" + field).equals("UP");"""
    result = decision(main, MEMBERS)
    assert [evidence.verdict for evidence in result.verdicts.values()] == [True, True], result.undecided


def test_method_references_behave_as_on_the_jvm(decision):
    members = """interface Lengths { static ToIntFunction<String> create() { return String::length; }
          default Supplier<Stream<String>> getSource() { return Stream::empty; } }
        static class Bag extends ArrayList<Long> { }"""
    main = """boolean flag = nondetBoolean(); Bag bag = new Bag(); List<String> empty = new ArrayList<>();
        LongStream.of(1, 2).map(Math::negateExact).boxed().forEach(bag::add);
        assert bag.stream().reduce(0L, Long::sum) == -3 && new Lengths() { }.getSource().get() != null;
        Map<Integer, Set<String>> groups = Stream.of("a", "bc").map(StringBuilder::new).map(Object::toString)
            .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.toSet()));
        assert groups.entrySet().stream().map(Map.Entry::getValue).flatMap(Set::stream).count() == 2;
        Iterable<String> iterable = Collections.unmodifiableList(empty)::iterator;
        for (String name : iterable) Optional.of(name).orElseThrow(AssertionError::new);
        try { Lengths.create().applyAsInt(flag ? null : ""); }
        catch (NullPointerException e) { assert new RuntimeException(e).getCause().getMessage() == null; }"""
    result = decision(main, members)
    assert [evidence.verdict for evidence in result.verdicts.values()] == [True, True], result.undecided


@pytest.mark.parametrize(
    "member",
    [
        ("java.math.BigInteger", "nextProbablePrime"),
        ("java.math.BigInteger", "<init>", "(IILjava/util/Random;)V"),
        ("java.nio.charset.Charset", "aliases"),
        ("java.nio.IntBuffer", "order"),
        ("java.time.ZoneOffset", "SHORT_IDS"),
        ("java.awt.HeadlessException", "getMessage"),
    ],
)
def test_wildcards_exclude_members_that_depend_on_randomness_or_the_platform(member):
    assert not is_allowed(*member)
