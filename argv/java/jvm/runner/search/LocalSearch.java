package argv.runner.search;

import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import java.util.List;

/**
 * The alternating variable method: changes one input at a time to minimize the distance to a
 * target.
 */
final class LocalSearch {
  private final Search search;
  private final BranchTarget target;
  private final long fuelLimit;

  /** Whether other inputs are adjusted when a change violates an earlier branch condition. */
  private final boolean repairsPrefix;

  private Fitness best;

  LocalSearch(Search search, BranchTarget target, long fuelLimit, boolean repairsPrefix) {
    this.search = search;
    this.target = target;
    this.fuelLimit = fuelLimit;
    this.repairsPrefix = repairsPrefix;
  }

  private boolean isFinished() {
    return search.coverage.isReached(target)
        || search.executor.fuelSpent > fuelLimit
        || search.isFinished();
  }

  void searchFrom(List<InputValue> initialInputs) {
    best = search.evaluateInputs(initialInputs, target);
    for (Fitness previousBest = null;
        best != previousBest && !isFinished() && !best.inputs.isEmpty(); ) {
      previousBest = best;
      int inputCount = best.inputs.size();
      int firstIndex = search.generator.random.nextInt(inputCount);
      // Sometimes start with the last input, because earlier ones often satisfy the path prefix.
      if (search.generator.random.nextBoolean()) firstIndex = inputCount - 1;
      for (int i = 0; i < Math.min(inputCount, 16); i++)
        tryDerivedValues((firstIndex + inputCount - i) % inputCount);
      for (int i = 0; i < inputCount && !isFinished(); i++)
        improveInput((firstIndex + inputCount - i) % inputCount);
    }
  }

  /**
   * Runs with the input at `index` replaced by `value`. Returns `best` if no such run is possible.
   */
  private Fitness evaluateChange(int index, InputValue value) {
    if (isFinished() || index >= best.inputs.size() || best.inputs.get(index).equals(value))
      return best;
    Fitness fitness =
        search.evaluateInputs(InputMutator.replaceInput(best.inputs, index, value), target);
    return repairsPrefix && fitness.approachLevel > best.approachLevel
        ? repairPrefix(fitness, index)
        : fitness;
  }

  private Fitness repairPrefix(Fitness regressed, int changedIndex) {
    LocalSearch repairSearch = new LocalSearch(search, target, fuelLimit, false);
    repairSearch.best = regressed;
    int inputCount = regressed.inputs.size();
    for (int i = 1; i < Math.min(inputCount, 5); i++) {
      int otherIndex = (changedIndex + inputCount - i) % inputCount;
      InputType type = regressed.inputs.get(otherIndex).type;
      if (type == InputType.STRING || type == InputType.BOOLEAN) continue;
      for (int stepCount = 0;
          stepCount < 6
              && repairSearch.best.approachLevel > best.approachLevel
              && repairSearch.takeSecantStep(otherIndex, type); ) stepCount++;
    }
    return repairSearch.best;
  }

  private boolean acceptIfBetter(Fitness fitness) {
    if (!fitness.isBetterThan(best)) return false;
    best = fitness;
    return true;
  }

  private InputValue getInput(int index, InputType type) {
    return index < best.inputs.size() && best.inputs.get(index).type == type
        ? best.inputs.get(index)
        : InputValue.createZero(type);
  }

  private void tryDerivedValues(int index) {
    if (best.left == null || index >= best.inputs.size() || isFinished()) return;
    if (best.inputs.get(index).type == InputType.BOOLEAN) return;
    for (InputValue value : new DerivedValues(best.inputs.get(index), best.left, best.right).values)
      acceptIfBetter(evaluateChange(index, value));
  }

  private void improveInput(int index) {
    if (index >= best.inputs.size()) return;
    InputType type = best.inputs.get(index).type;
    if (type == InputType.BOOLEAN) {
      acceptIfBetter(evaluateChange(index, InputValue.of(type, getInput(index, type).key + 1)));
    } else if (type == InputType.STRING) {
      improveString(index);
    } else if (affectsDistance(index, type)) {
      for (int stepCount = 0; stepCount < 12 && takeSecantStep(index, type); stepCount++) {}
      if (search.generator.random.nextInt(3) == 0) flipBits(index, type);
      else searchByStepSize(index, type);
    }
  }

  private boolean affectsDistance(int index, InputType type) {
    for (int i = 0; i < 6; i++) {
      Fitness other =
          evaluateChange(
              index,
              i % 2 == 0
                  ? search.mutator.mutateValue(getInput(index, type))
                  : search.generator.generateValue(type));
      if (acceptIfBetter(other)
          || other.approachLevel == best.approachLevel && other.distance != best.distance)
        return true;
    }
    return search.generator.random.nextInt(8) == 0;
  }

  /** One step of the secant method; for integers also modulo their width, which undoes overflow. */
  private boolean takeSecantStep(int index, InputType type) {
    Fitness current = best;
    InputValue x = getInput(index, type);
    if (!(current.left instanceof Number)) return false;
    double step =
        search.generator.generateSign()
            * Math.max(Math.abs(x.toDouble()), 1e-3)
            * (type == InputType.FLOAT ? 0x1p-10 : 0x1p-20);
    InputValue y =
        type.isFloatingPoint()
            ? InputValue.fromDouble(type, x.toDouble() + step)
            : InputValue.of(type, x.key + search.generator.generateSign());
    Fitness neighbor = evaluateChange(index, y);
    if (neighbor == current
        || neighbor.approachLevel != current.approachLevel
        || neighbor.left == null) return acceptIfBetter(neighbor);
    double inputDelta = type.isFloatingPoint() ? y.toDouble() - x.toDouble() : y.key - x.key;
    double correction =
        -current.getOperandDifference()
            * inputDelta
            / (neighbor.getOperandDifference() - current.getOperandDifference());
    if (Double.isFinite(correction)) {
      InputValue root =
          type.isFloatingPoint()
              ? InputValue.fromDouble(type, x.toDouble() + correction)
              : InputValue.of(type, x.key + Math.round(correction));
      for (int offset = -1; offset <= 1; offset++)
        acceptIfBetter(evaluateChange(index, InputValue.of(type, root.key + offset)));
    }
    if (current.left instanceof Long && !type.isFloatingPoint()) {
      long difference = (Long) current.left - (Long) current.right;
      long slope = ((Long) neighbor.left - (Long) neighbor.right - difference) * (y.key - x.key);
      int trailingZeroCount = Long.numberOfTrailingZeros(slope);
      if (slope != 0)
        acceptIfBetter(
            evaluateChange(
                index,
                InputValue.of(
                    type,
                    x.key
                        - (difference >> trailingZeroCount)
                            * invertModular(slope >> trailingZeroCount))));
    }
    return best != current;
  }

  private static long invertModular(long odd) {
    long inverse = odd;
    for (int i = 0; i < 5; i++) inverse *= 2 - odd * inverse;
    return inverse;
  }

  /** Steps of every size, from large to small. Floats step by value first, and then by ulps. */
  private void searchByStepSize(int index, InputType type) {
    for (int power = 8; type.isFloatingPoint() && power >= -8; power--) {
      for (int sign = -1; sign <= 1; sign += 2) {
        acceptIfBetter(
            evaluateChange(
                index,
                InputValue.fromDouble(
                    type, getInput(index, type).toDouble() + Math.scalb((double) sign, power))));
      }
    }
    for (int power = type.getBitCount() - 1; power >= 0 && !isFinished(); power--) {
      for (long sign = -1; sign <= 1; sign += 2) {
        for (int i = 0;
            i < 4
                && acceptIfBetter(
                    evaluateChange(
                        index, InputValue.of(type, getInput(index, type).key + (sign << power))));
            i++) {}
      }
    }
  }

  /** Minimizes the Hamming distance, which suits shifts, masks and bit reversals. */
  private void flipBits(int index, InputType type) {
    Fitness nearest = best;
    for (int bit = 0; bit < type.getBitCount(); bit++) {
      long bits = type.convertKeyAndBits(getInput(index, type).key);
      Fitness other =
          evaluateChange(index, InputValue.of(type, type.convertKeyAndBits(bits ^ 1L << bit)));
      if (other.approachLevel == best.approachLevel
          ? other.countDifferingBits() < best.countDifferingBits()
          : other.approachLevel < best.approachLevel) best = other;
    }
    if (!best.isBetterThan(nearest)) best = nearest;
  }

  private void improveString(int index) {
    for (int i = 0; i < 24; i++)
      acceptIfBetter(
          evaluateChange(index, search.mutator.mutateValue(getInput(index, InputType.STRING))));
    for (int charIndex = 0;
        charIndex < Math.min(getInput(index, InputType.STRING).key, 64) && !isFinished();
        charIndex++) {
      if (!shiftCharacter(index, charIndex, 1) && !shiftCharacter(index, charIndex, -1)) continue;
      for (int step = 1 << 14; step > 0; step /= 2) {
        while (shiftCharacter(index, charIndex, step) || shiftCharacter(index, charIndex, -step)) {}
      }
    }
  }

  private boolean shiftCharacter(int index, int charIndex, int step) {
    char[] text = getInput(index, InputType.STRING).text.toCharArray();
    if (charIndex >= text.length
        || text[charIndex] + step < 0
        || text[charIndex] + step >= Character.MIN_SURROGATE) return false;
    text[charIndex] += step;
    return acceptIfBetter(evaluateChange(index, InputValue.of(new String(text))));
  }
}
