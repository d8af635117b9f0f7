package argv.runner.inputs;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A union of finite languages and, optionally, of all strings within a range of lengths. */
final class StringDomain implements Domain {
  private static final int MAX_GENERATED_LENGTH = 10_000;

  private final List<FiniteLanguage> languages = new ArrayList<>();
  private long minLength = Long.MAX_VALUE;
  private long maxLength = -1;

  void addLanguage(FiniteLanguage language) {
    if (languages.stream().noneMatch(language::isSame)) languages.add(language);
  }

  void addLengths(long lowerBound, long upperBound) {
    if (upperBound == 0) {
      addLanguage(FiniteLanguage.fromLiteral(""));
    } else {
      minLength = Math.min(minLength, lowerBound);
      maxLength = Math.max(maxLength, upperBound);
    }
  }

  @Override
  public double size() {
    double size = maxLength < 0 ? 0 : Double.POSITIVE_INFINITY;
    for (FiniteLanguage language : languages) size += language.size;
    return size;
  }

  @Override
  public InputValue getValue(long index) {
    int i = 0;
    while (index >= languages.get(i).size) index -= (long) languages.get(i++).size;
    return InputValue.of(languages.get(i).getString(index));
  }

  @Override
  public InputValue sampleUniform(SplittableRandom random) {
    if (maxLength < 0) return getValue(random.nextLong((long) size()));
    char[] text =
        new char[clampLength(minLength + random.nextLong(Math.min(maxLength - minLength, 12) + 1))];
    for (int i = 0; i < text.length; i++) text[i] = (char) random.nextInt(' ', 127);
    return InputValue.of(new String(text));
  }

  @Override
  public InputValue findNearest(InputValue value) {
    if (value.key >= minLength && value.key <= maxLength) return value;
    for (FiniteLanguage language : languages) if (language.contains(value.text)) return value;
    if (maxLength < 0) return getValue(Math.floorMod((long) value.text.hashCode(), (long) size()));
    StringBuilder text = new StringBuilder(value.text);
    while (text.length() < clampLength(value.key)) text.append('a');
    return InputValue.of(text.substring(0, clampLength(value.key)));
  }

  private int clampLength(long length) {
    return (int) Math.min(MAX_GENERATED_LENGTH, Math.max(minLength, Math.min(maxLength, length)));
  }
}
