"""The library class names and name prefixes that the feature definitions refer to."""

from argv.java.primitives import BOX_BY_PRIMITIVE, FLOATING_POINT_TYPES, INTEGRAL_TYPES


def _qualify_names(package: str, names: str) -> tuple[str, ...]:
    return tuple(f"{package}.{name}" for name in names.split())


def _add_box_types(primitives: tuple[str, ...]) -> tuple[str, ...]:
    return (*primitives, *(f"java.lang.{BOX_BY_PRIMITIVE[name]}" for name in primitives))


EXCEPTIONS = ("java.lang.Throwable",)
INTEGERS = _add_box_types(INTEGRAL_TYPES)
FLOATS = _add_box_types(FLOATING_POINT_TYPES)
MAPS = _qualify_names("java.util", "Map Map.Entry Dictionary")
STREAMS = _qualify_names("java.util.stream", "BaseStream IntStream LongStream DoubleStream")
THREADS = (
    *_qualify_names("java", "lang.Runnable lang.ThreadGroup util.Timer"),
    *_qualify_names(
        "java.util.concurrent", "Executor Executors Future CompletionStage CompletionService ThreadFactory"
    ),
)
SYNCHRONIZERS = _qualify_names(
    "java.util.concurrent",
    "locks. atomic. Semaphore CountDownLatch CyclicBarrier Phaser Exchanger Concurrent CopyOnWrite",
)
IO = (
    *_qualify_names(
        "java.io", "Buffered Console Data File Filter Input LineNumber ObjectInput ObjectOutput Output"
    ),
    *_qualify_names("java.io", "Piped Print Pushback RandomAccessFile Reader SequenceInputStream Writer"),
    *_qualify_names("java", "net. nio.channels. nio.file. rmi. util.jar.JarFile util.zip.ZipFile"),
    *_qualify_names("javax", "imageio.ImageIO net."),
)
NOT_IO = (
    *EXCEPTIONS,
    *_qualify_names("java.io", "ByteArrayInputStream ByteArrayOutputStream CharArrayReader CharArrayWriter"),
    *_qualify_names("java.io", "StringReader StringWriter PrintStream"),
    *_qualify_names("java.net", "URI URLEncoder URLDecoder IDN"),
)
GUI = (
    *_qualify_names("java", "applet. awt."),
    "javax.swing.",
    "javafx.",
    "org.eclipse.swt.",
    *_qualify_names("android", "view. widget."),
)
# Lookups that return a `Method`, a `Field` or a similar type are matched by that return type.
CLASS_LOOKUPS = (
    *("forName", "newInstance", "getDeclared", "getAnnotation", "isAnnotationPresent"),
    *("getInterfaces", "getSuperclass", "getModifiers", "getEnumConstants"),
)
