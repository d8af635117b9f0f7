package argv.runner.search;

import argv.runner.Executor;
import argv.runner.RunResult;
import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Makes the inputs of a failing run fewer, smaller and easier to read. */
final class Shrinker {
  private static final long FUEL_BUDGET = 3_000_000;
  private static final int MAX_PASSES = 4;

  private final Executor executor;
  private final Predicate<RunResult> isFailure;
  private final long fuelLimit;
  private RunResult best;

  Shrinker(Executor executor, RunResult failingRun, Predicate<RunResult> isFailure) {
    this.executor = executor;
    this.isFailure = isFailure;
    fuelLimit = executor.fuelSpent + FUEL_BUDGET;
    best = failingRun;
  }

  RunResult shrinkInputs() {
    long fullFuel = executor.fuelPerRun;
    executor.fuelPerRun = Math.min(fullFuel, 4 * best.fuelUsed + 20_000);
    RunResult previousBest = null;
    for (int pass = 0; pass < MAX_PASSES && best != previousBest; pass++) {
      previousBest = best;
      for (int i = 0; i < best.inputs.size() && executor.fuelSpent < fuelLimit; i++)
        simplifyInput(i);
      for (int length = 4; length > 0; length--) {
        for (int i = 0; i + length <= best.inputs.size() && executor.fuelSpent < fuelLimit; )
          if (!tryRemoveInputs(i, length)) i++;
      }
    }
    executor.fuelPerRun = fullFuel;
    return best;
  }

  private boolean acceptIfFailing(List<InputValue> inputs) {
    if (executor.fuelSpent > fuelLimit) return false;
    RunResult run = executor.run(Executor.createReplaySource(inputs));
    if (run.inputs.size() > inputs.size() || !isFailure.test(run)) return false;
    best = run;
    return true;
  }

  private boolean tryRemoveInputs(int start, int length) {
    List<InputValue> remainingInputs = new ArrayList<>(best.inputs);
    remainingInputs.subList(start, start + length).clear();
    return acceptIfFailing(remainingInputs);
  }

  private boolean tryReplaceInput(int index, InputValue value) {
    if (index >= best.inputs.size()) return false;
    return best.inputs.get(index).equals(value)
        || acceptIfFailing(InputMutator.replaceInput(best.inputs, index, value));
  }

  private void simplifyInput(int index) {
    InputValue value = best.inputs.get(index);
    InputType type = value.type;
    if (tryReplaceInput(index, InputValue.createZero(type)) || type == InputType.BOOLEAN) return;
    if (type == InputType.STRING) {
      shrinkString(index, value.text);
    } else if (tryReplaceInput(index, InputValue.fromLong(type, 1))
        || type != InputType.CHAR && tryReplaceInput(index, InputValue.fromLong(type, -1))) {
      return;
    } else if (type.isFloatingPoint()) {
      roundNumber(index, value);
    } else {
      long failingKey = value.key;
      for (long step = failingKey / 2; step != 0; step /= 2) {
        if (tryReplaceInput(index, InputValue.of(type, failingKey - step))) failingKey -= step;
      }
      if (Math.abs(failingKey) > 1)
        tryReplaceInput(index, InputValue.of(type, failingKey - Long.signum(failingKey)));
    }
  }

  private void roundNumber(int index, InputValue value) {
    if (!Double.isFinite(value.toDouble())) return;
    BigDecimal exact = new BigDecimal(value.toDouble());
    for (int digits = 1; digits < 17; digits++) {
      if (tryReplaceInput(
          index,
          InputValue.fromDouble(value.type, exact.round(new MathContext(digits)).doubleValue())))
        return;
    }
  }

  private void shrinkString(int index, String text) {
    for (int length = Integer.highestOneBit(text.length()); length > 0; length /= 2) {
      for (int offset = 0; offset + length <= text.length(); ) {
        String shorter = text.substring(0, offset) + text.substring(offset + length);
        if (tryReplaceInput(index, InputValue.of(shorter))) text = shorter;
        else offset += length;
      }
    }
    for (int offset = 0; offset < text.length(); offset++) {
      String simplified = text.substring(0, offset) + 'a' + text.substring(offset + 1);
      if (tryReplaceInput(index, InputValue.of(simplified))) text = simplified;
    }
  }
}
