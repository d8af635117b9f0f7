package argv.runner.hooks;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** The private state of the JDK that the runner reads or resets. */
public final class JdkInternals {
  public static final boolean IS_JDK_8 = System.getProperty("java.version").startsWith("1.8");

  private static final Unsafe UNSAFE;
  private static final long ENUM_CONSTANTS;
  private static final long ENUM_DIRECTORY;
  private static final long DETAIL_MESSAGE;
  private static final MethodHandle LOADER_NAME_SETTER;

  static {
    try {
      Field instance = Unsafe.class.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      UNSAFE = (Unsafe) instance.get(null);
      ENUM_CONSTANTS = getOffset(Class.class, "enumConstants");
      ENUM_DIRECTORY = getOffset(Class.class, "enumConstantDirectory");
      DETAIL_MESSAGE = getOffset(Throwable.class, "detailMessage");
      LOADER_NAME_SETTER =
          IS_JDK_8
              ? null
              : getTrustedLookup().findSetter(ClassLoader.class, "nameAndId", String.class);
    } catch (ReflectiveOperationException exception) {
      throw new IllegalStateException(exception);
    }
  }

  private JdkInternals() {}

  private static long getOffset(Class<?> owner, String fieldName) throws NoSuchFieldException {
    return UNSAFE.objectFieldOffset(owner.getDeclaredField(fieldName));
  }

  private static Lookup getTrustedLookup() throws NoSuchFieldException {
    Field field = Lookup.class.getDeclaredField("IMPL_LOOKUP");
    return (Lookup)
        UNSAFE.getObject(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
  }

  static void clearEnumCaches(Class<?> enumClass) {
    UNSAFE.putObject(enumClass, ENUM_CONSTANTS, null);
    UNSAFE.putObject(enumClass, ENUM_DIRECTORY, null);
  }

  static Object allocateInstance(Class<?> type) throws InstantiationException {
    return UNSAFE.allocateInstance(type);
  }

  /** The message that `thrown` was constructed with. No override of getMessage runs. */
  static String getDetailMessage(Throwable thrown) {
    return (String) UNSAFE.getObject(thrown, DETAIL_MESSAGE);
  }

  /** Sets the name under which `loader` appears in the message of a ClassCastException. */
  public static void setLoaderName(ClassLoader loader, String name) {
    if (IS_JDK_8) return;
    try {
      LOADER_NAME_SETTER.invokeExact(loader, name);
    } catch (Throwable exception) {
      throw new IllegalStateException(exception);
    }
  }
}
