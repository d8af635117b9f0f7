package argv.runner.search;

import argv.runner.hooks.NondetInputs;
import argv.runner.inputs.Domain;
import argv.runner.inputs.InputSite;
import argv.runner.inputs.InputSource;
import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Generates random values, biased toward small values, boundaries and the program's constants. */
public final class InputGenerator implements InputSource {
  private static final double[] SPECIAL_NUMBERS = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    0.1,
    2,
    10,
    90,
    180,
    360,
    Math.PI,
    Math.PI / 2,
    Math.E,
    1e-9,
    1e9,
    0x1p24,
    0x1p31,
    0x1p53,
    0x1p63,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Float.MAX_VALUE,
    Float.MIN_VALUE,
    Float.MIN_NORMAL
  };
  private static final String[] ALPHABETS = {
    "ab",
    "0123456789",
    "abcdefghijklmnopqrstuvwxyz",
    "0123456789abcdefABCDEF",
    "aA0 \t\n.,:;-+/\\_'\"<>=&%()[]{}"
  };

  public SplittableRandom random;

  private final List<Number> numberConstants = new ArrayList<>();
  private final List<String> stringConstants = new ArrayList<>();

  /** The strategy for most values of this run, or -1 for none. */
  private int preferredStrategy = -1;

  private double trueProbability = 0.5;

  public InputGenerator(List<Object> constants) {
    numberConstants.add(0);
    stringConstants.add("");
    for (Object constant : constants) {
      if (constant instanceof Number) numberConstants.add((Number) constant);
      else stringConstants.add((String) constant);
    }
  }

  /** Chooses the distribution of the next run's values; for example, only small values. */
  public void chooseDistribution() {
    preferredStrategy = random.nextBoolean() ? -1 : random.nextInt(8);
    trueProbability = random.nextInt(4) > 0 ? 0.5 : random.nextDouble();
  }

  @Override
  public InputValue nextValue(int index, InputSite site) {
    Domain domain = site.getDomain();
    InputValue value = random.nextInt(4) == 0 ? NameHeuristics.suggestValue(site, random) : null;
    if (value == null && index > 0 && random.nextInt(10) == 0)
      value = NondetInputs.values.get(random.nextInt(index));
    if (value == null || value.type != site.type) value = generateValue(site.type);
    InputValue allowed = domain.findNearest(value);
    if (allowed == value || random.nextInt(4) == 0) return allowed;
    if (!site.type.isFloatingPoint() || random.nextBoolean()) return domain.sampleUniform(random);
    double low = domain.findNearest(InputValue.fromDouble(site.type, -1e30)).toDouble();
    double high = domain.findNearest(InputValue.fromDouble(site.type, 1e30)).toDouble();
    return domain.findNearest(
        InputValue.fromDouble(site.type, low + (high - low) * random.nextDouble()));
  }

  InputValue generateValue(InputType type) {
    if (type == InputType.BOOLEAN)
      return InputValue.of(type, random.nextDouble() < trueProbability ? 1 : 0);
    if (type == InputType.STRING) return InputValue.of(generateString());
    if (type == InputType.CHAR && random.nextBoolean())
      return InputValue.of(type, generateCharacter());
    int strategy =
        preferredStrategy >= 0 && random.nextInt(8) > 0 ? preferredStrategy : random.nextInt(8);
    if (strategy == 0) return InputValue.fromLong(type, random.nextInt(-1, 4));
    if (strategy == 1) return InputValue.fromLong(type, random.nextInt(-4, 17));
    if (strategy == 2) return generateFromConstant(type);
    if (strategy == 3) return InputValue.of(type, random.nextLong());
    return type.isFloatingPoint()
        ? InputValue.fromDouble(type, generateDouble(strategy))
        : InputValue.of(type, generateInteger(type, strategy));
  }

  private InputValue generateFromConstant(InputType type) {
    Number number = numberConstants.get(random.nextInt(numberConstants.size()));
    boolean isInteger = number instanceof Integer || number instanceof Long;
    int sign = random.nextInt(8) == 0 ? -1 : 1;
    InputValue value =
        isInteger
            ? InputValue.fromLong(type, sign * number.longValue())
            : InputValue.fromDouble(type, sign * number.doubleValue());
    return random.nextBoolean() ? value : InputValue.of(type, value.key + random.nextInt(-1, 2));
  }

  private long generateInteger(InputType type, int strategy) {
    if (strategy == 4) return random.nextInt(-128, 257);
    if (strategy == 5) return random.nextLong() >> random.nextInt(64 - type.getBitCount(), 64);
    long boundary =
        strategy == 6
            ? (random.nextBoolean() ? type.min : type.max)
            : generateSign() * (1L << random.nextInt(type.getBitCount()));
    return boundary + (random.nextBoolean() ? 0 : random.nextInt(-2, 3));
  }

  private double generateDouble(int strategy) {
    if (strategy == 4) return random.nextDouble(-1, 1) * (random.nextBoolean() ? 1 : 10);
    if (strategy == 5) return Math.scalb(random.nextDouble(-1, 1), random.nextInt(-12, 40));
    return strategy == 6
        ? generateSign() * SPECIAL_NUMBERS[random.nextInt(SPECIAL_NUMBERS.length)]
        : random.nextInt(-2000, 4001) / 10.0;
  }

  int generateSign() {
    return random.nextBoolean() ? 1 : -1;
  }

  char generateCharacter() {
    int strategy = random.nextInt(16);
    if (strategy == 0) return (char) random.nextInt(Character.MIN_SURROGATE);
    if (strategy == 1) return (char) random.nextInt(256);
    if (strategy < 5) return (char) random.nextInt(' ', 127);
    String alphabet =
        strategy < 9 ? chooseStringConstant() : ALPHABETS[random.nextInt(ALPHABETS.length)];
    return alphabet.isEmpty()
        ? (char) (generateFromConstant(InputType.CHAR).key % Character.MIN_SURROGATE)
        : alphabet.charAt(random.nextInt(alphabet.length()));
  }

  String chooseStringConstant() {
    return stringConstants.get(random.nextInt(stringConstants.size()));
  }

  String generateString() {
    int strategy = random.nextInt(10);
    if (strategy < 2) return chooseStringConstant();
    if (strategy == 2)
      return generateValue(random.nextInt(3) == 0 ? InputType.DOUBLE : InputType.INT).toString();
    if (strategy == 3)
      return random.nextBoolean()
          ? chooseStringConstant() + chooseStringConstant()
          : chooseStringConstant() + generateCharacter() + chooseStringConstant();
    if (strategy == 4) return NameHeuristics.chooseString(random);
    String alphabet = strategy < 8 ? ALPHABETS[random.nextInt(ALPHABETS.length)] : null;
    char[] text = new char[random.nextInt(1 << random.nextInt(1, 7))];
    for (int i = 0; i < text.length; i++) {
      text[i] =
          alphabet == null
              ? generateCharacter()
              : alphabet.charAt(random.nextInt(alphabet.length()));
    }
    return new String(text);
  }
}
