package argv.runner.hooks;

import java.awt.HeadlessException;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The objects whose hashCode or toString differs between JVMs although the run generates no
 * identity hash. Most outlive a run, and so keep the hash that an earlier run generated.
 */
public final class UnstableObjects {
  public static final String IDENTITY_HASH = "an identity hash";

  /** Members that can put such objects into a collection, or pass them to a callback. */
  public static final Pattern INDIRECT_SOURCES =
      Pattern.compile(
          "java/(time/.*\\.(getUnits|query|queryFrom)|util/stream/.*\\.characteristics)");

  /** Classes with fields whose instances are shared, or whose hash is that of a shared object. */
  private static final Pattern SHARED_CLASSES =
      Pattern.compile(
          "java\\.(lang\\.(Class|Character\\$UnicodeBlock)|io\\.PrintStream|math\\.MathContext"
              + "|nio\\.(ByteOrder|charset\\.Cod\\w+)|time\\.chrono\\.\\w+Chronology"
              + "|util\\.(Base64\\$..coder|Collections\\$ReverseComparator2|stream\\.Collectors\\$CollectorImpl))");

  /** What toString and hashCode depend on; null if on the object's value alone. */
  public enum Dependency {
    NONE(null, null),
    HASH(null, IDENTITY_HASH),
    HASH_AND_TEXT(IDENTITY_HASH, IDENTITY_HASH),
    LINE_SEPARATOR("the line separator", IDENTITY_HASH),
    DISPLAY("a display", IDENTITY_HASH),
    LOCALE("the default locale", IDENTITY_HASH),
    CHARSET("the default charset", IDENTITY_HASH);

    public final String textSource;
    public final String hashSource;

    Dependency(String textSource, String hashSource) {
      this.textSource = textSource;
      this.hashSource = hashSource;
    }
  }

  private static final ClassValue<Dependency> DEPENDENCIES =
      new ClassValue<Dependency>() {
        @Override
        protected Dependency computeValue(Class<?> type) {
          return classify(type);
        }
      };

  private static final String LAMBDA_MARKER = "$$Lambda";
  private static final List<Class<?>> CLASS_NAMING_THROWABLES =
      Arrays.asList(
          ClassCastException.class,
          ArrayStoreException.class,
          IllegalArgumentException.class,
          ExceptionInInitializerError.class);

  private static final Object EMPTY_SORTED_VALUES = Collections.emptySortedMap().values();

  private UnstableObjects() {}

  /** An array has the dependency of its component type. */
  public static Dependency getDependency(Object value) {
    if (value == null || value instanceof String || value instanceof Integer)
      return Dependency.NONE;
    RunState.needsCrossCheck |= value instanceof NullPointerException;
    if (namesLambdaClass(value)) return Dependency.HASH_AND_TEXT;
    if (value instanceof Throwable[]) return getSuppressedDependency((Throwable[]) value);
    return value == EMPTY_SORTED_VALUES ? Dependency.HASH : DEPENDENCIES.get(value.getClass());
  }

  /** Throwable.getSuppressed shares one empty array, and fills the others with unchecked values. */
  private static Dependency getSuppressedDependency(Throwable[] throwables) {
    for (Throwable throwable : throwables) {
      Dependency dependency = getDependency(throwable);
      if (dependency != Dependency.NONE) return dependency;
    }
    return throwables.length == 0 ? Dependency.HASH_AND_TEXT : Dependency.NONE;
  }

  /**
   * Whether `value` is a lambda's class, whose name holds an address, or an exception naming one.
   */
  private static boolean namesLambdaClass(Object value) {
    if (value instanceof Class) return ((Class<?>) value).getName().contains(LAMBDA_MARKER);
    boolean mayNameClass =
        value instanceof Throwable && CLASS_NAMING_THROWABLES.contains(value.getClass());
    return mayNameClass && String.valueOf(((Throwable) value).getMessage()).contains(LAMBDA_MARKER);
  }

  private static Dependency classify(Class<?> type) {
    if (type.isArray()) return classify(type.getComponentType());
    if (ByteArrayOutputStream.class.isAssignableFrom(type)) return Dependency.CHARSET;
    if (PatternSyntaxException.class.isAssignableFrom(type)) return Dependency.LINE_SEPARATOR;
    if (HeadlessException.class.isAssignableFrom(type)) return Dependency.DISPLAY;
    if (IntSummaryStatistics.class.isAssignableFrom(type)
        || LongSummaryStatistics.class.isAssignableFrom(type)
        || DoubleSummaryStatistics.class.isAssignableFrom(type)) return Dependency.LOCALE;
    if (type.getClassLoader() != null || Modifier.isAbstract(type.getModifiers()) && !type.isEnum())
      return Dependency.NONE;
    boolean isShared =
        Enum.class.isAssignableFrom(type)
            || SHARED_CLASSES.matcher(type.getName()).matches()
            || type != Object.class && isStateless(type) && inheritsFromObject(type, "hashCode");
    if (!isShared) return Dependency.NONE;
    boolean isRecord = type.getSuperclass().getName().equals("java.lang.Record");
    return isRecord || inheritsFromObject(type, "toString")
        ? Dependency.HASH_AND_TEXT
        : Dependency.HASH;
  }

  /** The JDK keeps one instance of such a class: a lambda, a comparator, an empty iterator. */
  private static boolean isStateless(Class<?> type) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) return false;
      }
    }
    return true;
  }

  private static boolean inheritsFromObject(Class<?> type, String methodName) {
    try {
      return type.getMethod(methodName).getDeclaringClass() == Object.class;
    } catch (NoSuchMethodException exception) {
      throw new IllegalStateException(exception);
    }
  }
}
