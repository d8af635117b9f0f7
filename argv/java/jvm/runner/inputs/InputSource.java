package argv.runner.inputs;

/** Chooses the inputs of a run. */
public interface InputSource {
  /** The value for the run's nondet call number `index`, which occurs at `site`. */
  InputValue nextValue(int index, InputSite site);
}
