package argv.runner.inputs;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A nondet call in the program. Its domain may depend on variables, which are bound just before.
 */
public final class InputSite {
  public static final int MAX_BOUND_VARIABLES = 16;
  public static final Object[] BOUND_VALUES = new Object[MAX_BOUND_VARIABLES];

  public final InputType type;

  /** The name of the variable that takes the value, in lower case, or "". */
  public final String variableName;

  private final Function<Object[], Domain> domainFunction;
  private final Map<List<Object>, Domain> domainCache = new HashMap<>();
  private final Object[] lastBoundValues;
  private Domain domain;

  /** A call that ranges over its whole type. */
  public InputSite(InputType type, String variableName) {
    this(type, variableName, 0, null);
    domain = SymbolicPath.createFullDomain(type);
  }

  InputSite(
      InputType type,
      String variableName,
      int variableCount,
      Function<Object[], Domain> domainFunction) {
    this.type = type;
    this.variableName = variableName;
    this.lastBoundValues = new Object[variableCount];
    this.domainFunction = domainFunction;
  }

  /** The domain of the call that is being made. */
  public Domain getDomain() {
    for (int i = 0; i < lastBoundValues.length; i++) {
      if (!BOUND_VALUES[i].equals(lastBoundValues[i])) domain = null;
      lastBoundValues[i] = BOUND_VALUES[i];
    }
    if (domain == null) {
      if (domainCache.size() > 4096) domainCache.clear();
      domain =
          domainCache.computeIfAbsent(
              Arrays.asList(lastBoundValues.clone()), key -> domainFunction.apply(lastBoundValues));
    }
    return domain;
  }

  /**
   * The part of `object` that DomainAnalysis uses: a string, or an array's length wrapped in a
   * list.
   */
  public static Object abstractObject(Object object) {
    if (object instanceof String) return object;
    boolean isArray = object != null && object.getClass().isArray();
    return isArray ? Arrays.asList(Array.getLength(object)) : SymbolicPath.UNKNOWN;
  }
}
