package argv.runner;

import argv.runner.inputs.InputSite;
import argv.runner.inputs.InputSource;
import argv.runner.inputs.InputValue;
import argv.runner.search.InputGenerator;
import java.util.SplittableRandom;

/**
 * Random runs. The product of the sizes of a run's domains estimates the number of paths (Knuth).
 */
final class Sampler implements InputSource {
  private final InputGenerator generator;
  private final boolean uniform;
  private double pathEstimate;

  Sampler(InputGenerator generator, boolean uniform) {
    this.generator = generator;
    this.uniform = uniform;
  }

  @Override
  public InputValue nextValue(int index, InputSite site) {
    pathEstimate *= site.getDomain().size();
    return uniform
        ? site.getDomain().sampleUniform(generator.random)
        : generator.nextValue(index, site);
  }

  void run(Executor executor, Batch batch, long runCount, long seed, long maxFuel) {
    SplittableRandom seeds = new SplittableRandom(seed);
    double estimateSum = 0;
    while (batch.runCount < runCount) {
      if (executor.fuelSpent > maxFuel || executor.haltReason != null) {
        batch.stopReason = "out of fuel";
        return;
      }
      generator.random = seeds.split();
      generator.chooseDistribution();
      pathEstimate = 1;
      batch.addRun(executor.run(this));
      estimateSum += pathEstimate;
      batch.estimatedPathCount = estimateSum / batch.runCount;
    }
  }
}
