package argv.runner.inputs;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Primitive values, as ranges of keys with both ends included. */
final class RangeDomain implements Domain {
  private final InputType type;
  private final List<long[]> ranges = new ArrayList<>();
  private double size;

  RangeDomain(InputType type, List<long[]> parts) {
    this.type = type;
    parts.sort((a, b) -> Long.compare(a[0], b[0]));
    long[] last = null;
    for (long[] part : parts) {
      if (last != null && (part[0] <= last[1] || part[0] - 1 == last[1])) {
        last[1] = Math.max(last[1], part[1]);
      } else {
        ranges.add(last = part.clone());
      }
    }
    for (long[] range : ranges) size += countKeys(range);
  }

  private static double countKeys(long[] range) {
    long span = range[1] - range[0];
    return span < 0 ? 0x1p64 + span : span + 1.0;
  }

  @Override
  public double size() {
    return size;
  }

  @Override
  public InputValue getValue(long index) {
    for (int i = 0; ; i++) {
      long[] range = ranges.get(i);
      if (index < countKeys(range)) return InputValue.of(type, range[0] + index);
      index -= range[1] - range[0] + 1;
    }
  }

  @Override
  public InputValue sampleUniform(SplittableRandom random) {
    if (size < 0x1p52) return getValue(random.nextLong((long) size));
    double position = random.nextDouble() * size;
    int i = 0;
    while (i < ranges.size() - 1 && (position -= countKeys(ranges.get(i))) >= 0) i++;
    long low = ranges.get(i)[0];
    long high = ranges.get(i)[1];
    if (countKeys(ranges.get(i)) < 0x1p62)
      return InputValue.of(type, low + random.nextLong(high - low + 1));
    while (true) {
      long key = random.nextLong();
      if (key >= low && key <= high) return InputValue.of(type, key);
    }
  }

  @Override
  public InputValue findNearest(InputValue value) {
    long below = ranges.get(0)[0];
    for (int i = 0; i < ranges.size(); i++) {
      long[] range = ranges.get(i);
      if (value.key < range[0]) {
        boolean isAboveNearer =
            i == 0 || Long.compareUnsigned(range[0] - value.key, value.key - below) <= 0;
        return InputValue.of(type, isAboveNearer ? range[0] : below);
      }
      if (value.key <= range[1]) return value;
      below = range[1];
    }
    return InputValue.of(type, below);
  }
}
