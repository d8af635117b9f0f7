package argv.runner.inputs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** One path through the code after a nondet call, and the range of keys that take it. */
final class SymbolicPath {
  /** A value of which nothing is known. */
  static final Object UNKNOWN = new Object();

  /** The input, if it is a string. */
  static final Object STRING_INPUT = new Object();

  /** A function of the input's key that is monotonic within the path's range. */
  interface Term {
    Number evaluate(long key);
  }

  int nextIndex;
  long minKey;
  long maxKey;
  FiniteLanguage language;
  boolean passedAssumption;
  final List<Object> stack = new ArrayList<>();
  final Map<String, Object> storedVariables = new HashMap<>();
  final Set<String> readVariables = new LinkedHashSet<>();

  SymbolicPath(int nextIndex, long minKey, long maxKey) {
    this.nextIndex = nextIndex;
    this.minKey = minKey;
    this.maxKey = maxKey;
  }

  SymbolicPath copy() {
    SymbolicPath copy = new SymbolicPath(nextIndex, minKey, maxKey);
    copy.language = language;
    copy.passedAssumption = passedAssumption;
    copy.stack.addAll(stack);
    copy.storedVariables.putAll(storedVariables);
    copy.readVariables.addAll(readVariables);
    return copy;
  }

  SymbolicPath push(Object value) {
    stack.add(value);
    return this;
  }

  Object pop() {
    return stack.isEmpty() ? UNKNOWN : stack.remove(stack.size() - 1);
  }

  /**
   * Splits the range into parts on which `rank` is constant. `rank` must be monotonic in `term`.
   */
  List<SymbolicPath> splitRange(Term term, ToIntFunction<Number> rank) {
    List<SymbolicPath> parts = new ArrayList<>();
    for (long start = minKey; ; start++) {
      SymbolicPath part = copy();
      part.minKey = start;
      part.maxKey = start = findLastKeyOfRank(start, term, rank);
      parts.add(part);
      if (start == maxKey) return parts;
    }
  }

  private long findLastKeyOfRank(long start, Term term, ToIntFunction<Number> rank) {
    int expected = rank.applyAsInt(term.evaluate(start));
    if (rank.applyAsInt(term.evaluate(maxKey)) == expected) return maxKey;
    long lowerBound = start;
    for (long upperBound = maxKey; lowerBound + 1 != upperBound; ) {
      long middle = lowerBound + ((upperBound - lowerBound) >>> 1);
      if (rank.applyAsInt(term.evaluate(middle)) == expected) lowerBound = middle;
      else upperBound = middle;
    }
    return lowerBound;
  }

  static Domain createFullDomain(InputType type) {
    return createDomain(type, Collections.singletonList(new SymbolicPath(0, type.min, type.max)));
  }

  /**
   * The values that take one of `paths`. If `paths` is empty, one value represents all that fail.
   */
  static Domain createDomain(InputType type, List<SymbolicPath> paths) {
    if (paths.isEmpty()) paths = Collections.singletonList(new SymbolicPath(0, 0, 0));
    if (type != InputType.STRING) {
      List<long[]> ranges = new ArrayList<>();
      for (SymbolicPath path : paths) ranges.add(new long[] {path.minKey, path.maxKey});
      return new RangeDomain(type, ranges);
    }
    StringDomain strings = new StringDomain();
    for (SymbolicPath path : paths) {
      if (path.language != null) strings.addLanguage(path.language);
      else strings.addLengths(path.minKey, path.maxKey);
    }
    return strings;
  }
}
