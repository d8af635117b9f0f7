package argv.runner.inputs;

import java.util.SplittableRandom;

/** The values of a nondet call: a superset of those that satisfy its assumptions. */
public interface Domain {
  /** The number of values; infinite if they cannot be enumerated. */
  double size();

  InputValue getValue(long index);

  InputValue sampleUniform(SplittableRandom random);

  /** Returns `value` if the domain contains it, and otherwise a similar member. */
  InputValue findNearest(InputValue value);
}
