/** Methods of newer JDKs, in Java 8. */
final class Backport {
  // List.of
  @SafeVarargs
  static <E> java.util.List<E> listOf(E... elements) {
    java.util.List<E> list = new java.util.ArrayList<>();
    for (E element : elements) {
      list.add(java.util.Objects.requireNonNull(element));
    }
    return java.util.Collections.unmodifiableList(list);
  }

  // List.copyOf
  static <E> java.util.List<E> listCopyOf(java.util.Collection<? extends E> elements) {
    java.util.List<E> list = new java.util.ArrayList<>(elements);
    list.forEach(java.util.Objects::requireNonNull);
    return java.util.Collections.unmodifiableList(list);
  }

  // Set.of
  @SafeVarargs
  static <E> java.util.Set<E> setOf(E... elements) {
    java.util.Set<E> set = new java.util.LinkedHashSet<>();
    for (E element : elements) {
      if (!set.add(java.util.Objects.requireNonNull(element))) {
        throw new IllegalArgumentException("duplicate element: " + element);
      }
    }
    return java.util.Collections.unmodifiableSet(set);
  }

  // Set.copyOf
  static <E> java.util.Set<E> setCopyOf(java.util.Collection<? extends E> elements) {
    java.util.Set<E> set = new java.util.LinkedHashSet<>(elements);
    set.forEach(java.util.Objects::requireNonNull);
    return java.util.Collections.unmodifiableSet(set);
  }

  // Map.of
  static <K, V> java.util.Map<K, V> mapOf() {
    return java.util.Collections.unmodifiableMap(new java.util.LinkedHashMap<K, V>());
  }

  // Map.of
  static <K, V> java.util.Map<K, V> mapOf(K key, V value, Object... more) {
    java.util.Map<K, V> map = new java.util.LinkedHashMap<>();
    map.put(java.util.Objects.requireNonNull(key), java.util.Objects.requireNonNull(value));
    for (int i = 0; i < more.length; i += 2) {
      K next = (K) java.util.Objects.requireNonNull(more[i]);
      if (map.put(next, (V) java.util.Objects.requireNonNull(more[i + 1])) != null) {
        throw new IllegalArgumentException("duplicate key: " + next);
      }
    }
    return java.util.Collections.unmodifiableMap(map);
  }

  // Map.ofEntries
  @SafeVarargs
  static <K, V> java.util.Map<K, V> mapOfEntries(
      java.util.Map.Entry<? extends K, ? extends V>... entries) {
    java.util.Map<K, V> map = new java.util.LinkedHashMap<>();
    for (java.util.Map.Entry<? extends K, ? extends V> entry : entries) {
      K key = java.util.Objects.requireNonNull(entry.getKey());
      if (map.put(key, java.util.Objects.requireNonNull(entry.getValue())) != null) {
        throw new IllegalArgumentException("duplicate key: " + key);
      }
    }
    return java.util.Collections.unmodifiableMap(map);
  }

  // Map.copyOf
  static <K, V> java.util.Map<K, V> mapCopyOf(java.util.Map<? extends K, ? extends V> entries) {
    java.util.Map<K, V> map = new java.util.LinkedHashMap<>(entries);
    map.keySet().forEach(java.util.Objects::requireNonNull);
    map.values().forEach(java.util.Objects::requireNonNull);
    return java.util.Collections.unmodifiableMap(map);
  }

  // Map.entry
  static <K, V> java.util.Map.Entry<K, V> entry(K key, V value) {
    return new java.util.AbstractMap.SimpleImmutableEntry<>(
        java.util.Objects.requireNonNull(key), java.util.Objects.requireNonNull(value));
  }

  // List.getFirst
  static <E> E getFirst(java.util.List<E> list) {
    return list.iterator().next();
  }

  // List.getLast
  static <E> E getLast(java.util.List<E> list) {
    return list.listIterator(list.size()).previous();
  }

  // List.removeFirst
  static <E> E removeFirst(java.util.List<E> list) {
    if (list.isEmpty()) {
      throw new java.util.NoSuchElementException();
    }
    return list.remove(0);
  }

  // List.removeLast
  static <E> E removeLast(java.util.List<E> list) {
    if (list.isEmpty()) {
      throw new java.util.NoSuchElementException();
    }
    return list.remove(list.size() - 1);
  }

  // Stream.toList
  static <E> java.util.List<E> toList(java.util.stream.Stream<? extends E> stream) {
    java.util.List<E> list = new java.util.ArrayList<>();
    stream.forEachOrdered(list::add);
    return java.util.Collections.unmodifiableList(list);
  }

  // Optional.isEmpty
  static boolean isAbsent(java.util.Optional<?> optional) {
    return !optional.isPresent();
  }

  // Optional.orElseThrow
  static <T> T orElseThrow(java.util.Optional<T> optional) {
    return optional.get();
  }

  // Optional.stream
  static <T> java.util.stream.Stream<T> stream(java.util.Optional<T> optional) {
    return optional.isPresent()
        ? java.util.stream.Stream.of(optional.get())
        : java.util.stream.Stream.empty();
  }

  // Predicate.not
  static <T> java.util.function.Predicate<T> not(java.util.function.Predicate<? super T> target) {
    java.util.Objects.requireNonNull(target);
    return value -> !target.test(value);
  }

  // Objects.requireNonNullElse
  static <T> T requireNonNullElse(T value, T fallback) {
    return value != null ? value : java.util.Objects.requireNonNull(fallback, "defaultObj");
  }

  // Objects.checkIndex
  static int checkIndex(int index, int length) {
    if (index < 0 || index >= length) {
      throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }
    return index;
  }

  // CharSequence.isEmpty
  static boolean isEmpty(CharSequence text) {
    return text.length() == 0;
  }

  // String.isBlank
  static boolean isBlank(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!Character.isWhitespace(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  // String.strip
  static String strip(String text) {
    return stripTrailing(stripLeading(text));
  }

  // String.stripLeading
  static String stripLeading(String text) {
    int start = 0;
    while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
      start++;
    }
    return text.substring(start);
  }

  // String.stripTrailing
  static String stripTrailing(String text) {
    int end = text.length();
    while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(0, end);
  }

  // String.repeat
  static String repeat(String text, int count) {
    if (count < 0) {
      throw new IllegalArgumentException("count is negative: " + count);
    }
    StringBuilder repeated = new StringBuilder(text.length());
    for (int i = 0; i < count; i++) {
      repeated.append(text);
    }
    return repeated.toString();
  }

  // (helper)
  static boolean bind(Object assignedValue) {
    return true;
  }

  // List.addFirst
  static <E> void addFirst(java.util.List<E> list, E element) {
    list.add(0, element);
  }

  // List.addLast
  static <E> void addLast(java.util.List<E> list, E element) {
    list.add(element);
  }

  // List.reversed
  static <E> java.util.List<E> reversed(java.util.List<E> list) {
    java.util.Objects.requireNonNull(list);
    return new java.util.AbstractList<E>() {
      public int size() {
        return list.size();
      }

      public E get(int index) {
        return list.get(list.size() - 1 - checkIndex(index, list.size()));
      }

      public E set(int index, E element) {
        return list.set(list.size() - 1 - checkIndex(index, list.size()), element);
      }

      public void add(int index, E element) {
        list.add(list.size() - checkIndex(index, list.size() + 1), element);
      }

      public E remove(int index) {
        return list.remove(list.size() - 1 - checkIndex(index, list.size()));
      }
    };
  }

  // NavigableSet.reversed
  static <E> java.util.NavigableSet<E> reversedSet(java.util.NavigableSet<E> set) {
    return set.descendingSet();
  }

  // NavigableMap.reversed
  static <K, V> java.util.NavigableMap<K, V> reversedMap(java.util.NavigableMap<K, V> map) {
    return map.descendingMap();
  }

  // Collection.getFirst
  static <E> E getFirstElement(java.util.Collection<E> elements) {
    return elements.iterator().next();
  }

  // Collection.getLast
  static <E> E getLastElement(java.util.Collection<E> elements) {
    java.util.Iterator<E> iterator = elements.iterator();
    E last = iterator.next();
    while (iterator.hasNext()) {
      last = iterator.next();
    }
    return last;
  }

  // Collection.removeFirst
  static <E> E removeFirstElement(java.util.Collection<E> elements) {
    java.util.Iterator<E> iterator = elements.iterator();
    E first = iterator.next();
    iterator.remove();
    return first;
  }

  // Collection.removeLast
  static <E> E removeLastElement(java.util.Collection<E> elements) {
    if (elements instanceof java.util.List) {
      return removeLast((java.util.List<E>) elements);
    }
    if (elements instanceof java.util.Deque) {
      return ((java.util.Deque<E>) elements).removeLast();
    }
    E last = getLastElement(elements);
    elements.remove(last);
    return last;
  }

  // Collection.addFirst
  static <E> void addFirstElement(java.util.Collection<E> elements, E element) {
    if (elements instanceof java.util.List) {
      ((java.util.List<E>) elements).add(0, element);
    } else if (elements instanceof java.util.Deque) {
      ((java.util.Deque<E>) elements).addFirst(element);
    } else if (elements instanceof java.util.LinkedHashSet) {
      java.util.List<E> others = new java.util.ArrayList<>(elements);
      int index = others.indexOf(element);
      elements.clear();
      elements.add(index < 0 ? element : others.get(index));
      elements.addAll(others);
    } else {
      throw new UnsupportedOperationException();
    }
  }

  // Collection.addLast
  static <E> void addLastElement(java.util.Collection<E> elements, E element) {
    if (elements instanceof java.util.List || elements instanceof java.util.Deque) {
      elements.add(element);
    } else if (elements instanceof java.util.LinkedHashSet) {
      java.util.List<E> others = new java.util.ArrayList<>(elements);
      int index = others.indexOf(element);
      elements.remove(element);
      elements.add(index < 0 ? element : others.get(index));
    } else {
      throw new UnsupportedOperationException();
    }
  }

  // Map.firstEntry
  static <K, V> java.util.Map.Entry<K, V> firstEntry(java.util.Map<K, V> map) {
    return map.isEmpty()
        ? null
        : new java.util.AbstractMap.SimpleImmutableEntry<>(getFirstElement(map.entrySet()));
  }

  // Map.pollFirstEntry
  static <K, V> java.util.Map.Entry<K, V> pollFirstEntry(java.util.Map<K, V> map) {
    java.util.Map.Entry<K, V> entry = firstEntry(map);
    if (entry != null) {
      map.remove(entry.getKey());
    }
    return entry;
  }

  // Map.lastEntry
  static <K, V> java.util.Map.Entry<K, V> lastEntry(java.util.Map<K, V> map) {
    return map.isEmpty()
        ? null
        : new java.util.AbstractMap.SimpleImmutableEntry<>(getLastElement(map.entrySet()));
  }

  // Map.pollLastEntry
  static <K, V> java.util.Map.Entry<K, V> pollLastEntry(java.util.Map<K, V> map) {
    java.util.Map.Entry<K, V> entry = lastEntry(map);
    if (entry != null) {
      map.remove(entry.getKey());
    }
    return entry;
  }

  // LinkedHashMap.putLast
  static <K, V> V putLast(java.util.LinkedHashMap<K, V> map, K key, V value) {
    V previous = map.remove(key);
    map.put(key, value);
    return previous;
  }

  // LinkedHashMap.putFirst
  static <K, V> V putFirst(java.util.LinkedHashMap<K, V> map, K key, V value) {
    V previous = map.remove(key);
    java.util.Map<K, V> others = new java.util.LinkedHashMap<>(map);
    map.clear();
    map.put(key, value);
    map.putAll(others);
    return previous;
  }

  // Map.sequencedKeySet
  static <K> java.util.Set<K> sequencedKeySet(java.util.Map<K, ?> map) {
    return map.keySet();
  }

  // Map.sequencedValues
  static <V> java.util.Collection<V> sequencedValues(java.util.Map<?, V> map) {
    return map.values();
  }

  // Map.sequencedEntrySet
  static <K, V> java.util.Set<java.util.Map.Entry<K, V>> sequencedEntrySet(
      java.util.Map<K, V> map) {
    return map.entrySet();
  }

  // Collection.toArray
  static <E, T> T[] toArray(
      java.util.Collection<E> elements, java.util.function.IntFunction<T[]> generator) {
    return elements.toArray(generator.apply(0));
  }

  // HashMap.newHashMap
  static <K, V> java.util.HashMap<K, V> newHashMap(int expectedSize) {
    if (expectedSize < 0) {
      throw new IllegalArgumentException("Negative size: " + expectedSize);
    }
    return new java.util.HashMap<>((int) Math.ceil(expectedSize / 0.75));
  }

  // LinkedHashMap.newLinkedHashMap
  static <K, V> java.util.LinkedHashMap<K, V> newLinkedHashMap(int expectedSize) {
    if (expectedSize < 0) {
      throw new IllegalArgumentException("Negative size: " + expectedSize);
    }
    return new java.util.LinkedHashMap<>((int) Math.ceil(expectedSize / 0.75));
  }

  // HashSet.newHashSet
  static <E> java.util.HashSet<E> newHashSet(int expectedSize) {
    if (expectedSize < 0) {
      throw new IllegalArgumentException("Negative size: " + expectedSize);
    }
    return new java.util.HashSet<>((int) Math.ceil(expectedSize / 0.75));
  }

  // LinkedHashSet.newLinkedHashSet
  static <E> java.util.LinkedHashSet<E> newLinkedHashSet(int expectedSize) {
    if (expectedSize < 0) {
      throw new IllegalArgumentException("Negative size: " + expectedSize);
    }
    return new java.util.LinkedHashSet<>((int) Math.ceil(expectedSize / 0.75));
  }

  // Collectors.toUnmodifiableList
  static <T> java.util.stream.Collector<T, ?, java.util.List<T>> toUnmodifiableList() {
    return java.util.stream.Collectors.collectingAndThen(
        java.util.stream.Collectors.<T>toList(), list -> listCopyOf(list));
  }

  // Collectors.toUnmodifiableSet
  static <T> java.util.stream.Collector<T, ?, java.util.Set<T>> toUnmodifiableSet() {
    return java.util.stream.Collectors.collectingAndThen(
        java.util.stream.Collectors.<T>toList(), list -> setCopyOf(list));
  }

  // Collectors.toUnmodifiableMap
  static <T, K, V> java.util.stream.Collector<T, ?, java.util.Map<K, V>> toUnmodifiableMap(
      java.util.function.Function<? super T, ? extends K> key,
      java.util.function.Function<? super T, ? extends V> value) {
    return java.util.stream.Collectors.collectingAndThen(
        java.util.stream.Collectors.<T, K, V>toMap(key, value), map -> mapCopyOf(map));
  }

  // Collectors.toUnmodifiableMap
  static <T, K, V> java.util.stream.Collector<T, ?, java.util.Map<K, V>> toUnmodifiableMap(
      java.util.function.Function<? super T, ? extends K> key,
      java.util.function.Function<? super T, ? extends V> value,
      java.util.function.BinaryOperator<V> merge) {
    return java.util.stream.Collectors.collectingAndThen(
        java.util.stream.Collectors.<T, K, V>toMap(key, value, merge), map -> mapCopyOf(map));
  }

  // Collectors.filtering
  static <T, A, R> java.util.stream.Collector<T, ?, R> filtering(
      java.util.function.Predicate<? super T> predicate,
      java.util.stream.Collector<? super T, A, R> downstream) {
    java.util.function.BiConsumer<A, ? super T> accumulator = downstream.accumulator();
    java.util.function.BiConsumer<A, T> filter =
        (state, element) -> {
          if (predicate.test(element)) {
            accumulator.accept(state, element);
          }
        };
    return java.util.stream.Collector.of(
        downstream.supplier(), filter, downstream.combiner(), downstream.finisher());
  }

  // Stream.takeWhile
  static <T> java.util.stream.Stream<T> takeWhile(
      java.util.stream.Stream<T> stream, java.util.function.Predicate<? super T> predicate) {
    java.util.stream.Stream.Builder<T> prefix = java.util.stream.Stream.builder();
    for (java.util.Iterator<T> iterator = stream.iterator(); iterator.hasNext(); ) {
      T element = iterator.next();
      if (!predicate.test(element)) {
        break;
      }
      prefix.add(element);
    }
    return prefix.build();
  }

  // Stream.dropWhile
  static <T> java.util.stream.Stream<T> dropWhile(
      java.util.stream.Stream<T> stream, java.util.function.Predicate<? super T> predicate) {
    boolean[] isDropping = {true};
    return stream.filter(element -> !(isDropping[0] = isDropping[0] && predicate.test(element)));
  }

  // Stream.iterate
  static <T> java.util.stream.Stream<T> iterate(
      T seed,
      java.util.function.Predicate<? super T> hasNext,
      java.util.function.UnaryOperator<T> next) {
    java.util.stream.Stream.Builder<T> elements = java.util.stream.Stream.builder();
    for (T element = seed; hasNext.test(element); element = next.apply(element)) {
      elements.add(element);
    }
    return elements.build();
  }

  // IntStream.takeWhile
  static java.util.stream.IntStream takeIntsWhile(
      java.util.stream.IntStream stream, java.util.function.IntPredicate predicate) {
    java.util.stream.IntStream.Builder prefix = java.util.stream.IntStream.builder();
    for (java.util.PrimitiveIterator.OfInt iterator = stream.iterator(); iterator.hasNext(); ) {
      int element = iterator.nextInt();
      if (!predicate.test(element)) {
        break;
      }
      prefix.add(element);
    }
    return prefix.build();
  }

  // IntStream.dropWhile
  static java.util.stream.IntStream dropIntsWhile(
      java.util.stream.IntStream stream, java.util.function.IntPredicate predicate) {
    boolean[] isDropping = {true};
    return stream.filter(element -> !(isDropping[0] = isDropping[0] && predicate.test(element)));
  }

  // IntStream.iterate
  static java.util.stream.IntStream iterateInts(
      int seed, java.util.function.IntPredicate hasNext, java.util.function.IntUnaryOperator next) {
    java.util.stream.IntStream.Builder elements = java.util.stream.IntStream.builder();
    for (int element = seed; hasNext.test(element); element = next.applyAsInt(element)) {
      elements.add(element);
    }
    return elements.build();
  }

  // LongStream.takeWhile
  static java.util.stream.LongStream takeLongsWhile(
      java.util.stream.LongStream stream, java.util.function.LongPredicate predicate) {
    java.util.stream.LongStream.Builder prefix = java.util.stream.LongStream.builder();
    for (java.util.PrimitiveIterator.OfLong iterator = stream.iterator(); iterator.hasNext(); ) {
      long element = iterator.nextLong();
      if (!predicate.test(element)) {
        break;
      }
      prefix.add(element);
    }
    return prefix.build();
  }

  // LongStream.dropWhile
  static java.util.stream.LongStream dropLongsWhile(
      java.util.stream.LongStream stream, java.util.function.LongPredicate predicate) {
    boolean[] isDropping = {true};
    return stream.filter(element -> !(isDropping[0] = isDropping[0] && predicate.test(element)));
  }

  // LongStream.iterate
  static java.util.stream.LongStream iterateLongs(
      long seed,
      java.util.function.LongPredicate hasNext,
      java.util.function.LongUnaryOperator next) {
    java.util.stream.LongStream.Builder elements = java.util.stream.LongStream.builder();
    for (long element = seed; hasNext.test(element); element = next.applyAsLong(element)) {
      elements.add(element);
    }
    return elements.build();
  }

  // Stream.ofNullable
  static <T> java.util.stream.Stream<T> streamOfNullable(T value) {
    return value == null ? java.util.stream.Stream.empty() : java.util.stream.Stream.of(value);
  }

  // Stream.mapMulti
  static <T, R> java.util.stream.Stream<R> mapMulti(
      java.util.stream.Stream<T> stream,
      java.util.function.BiConsumer<? super T, ? super java.util.function.Consumer<R>> mapper) {
    return stream.flatMap(
        element -> {
          java.util.stream.Stream.Builder<R> results = java.util.stream.Stream.builder();
          mapper.accept(element, results);
          return results.build();
        });
  }

  // Optional.or
  static <T> java.util.Optional<T> or(
      java.util.Optional<T> optional,
      java.util.function.Supplier<? extends java.util.Optional<? extends T>> fallback) {
    return optional.isPresent() ? optional : fallback.get().map(value -> value);
  }

  // Optional.ifPresentOrElse
  static <T> void ifPresentOrElse(
      java.util.Optional<T> optional,
      java.util.function.Consumer<? super T> action,
      Runnable fallback) {
    if (optional.isPresent()) {
      action.accept(optional.get());
    } else {
      fallback.run();
    }
  }

  // OptionalInt.orElseThrow
  static int intOrElseThrow(java.util.OptionalInt optional) {
    return optional.getAsInt();
  }

  // OptionalInt.isEmpty
  static boolean isIntAbsent(java.util.OptionalInt optional) {
    return !optional.isPresent();
  }

  // OptionalLong.orElseThrow
  static long longOrElseThrow(java.util.OptionalLong optional) {
    return optional.getAsLong();
  }

  // OptionalLong.isEmpty
  static boolean isLongAbsent(java.util.OptionalLong optional) {
    return !optional.isPresent();
  }

  // OptionalDouble.orElseThrow
  static double doubleOrElseThrow(java.util.OptionalDouble optional) {
    return optional.getAsDouble();
  }

  // OptionalDouble.isEmpty
  static boolean isDoubleAbsent(java.util.OptionalDouble optional) {
    return !optional.isPresent();
  }

  // Objects.requireNonNullElseGet
  static <T> T requireNonNullElseGet(T value, java.util.function.Supplier<? extends T> fallback) {
    return value != null
        ? value
        : java.util.Objects.requireNonNull(fallback.get(), "supplier.get()");
  }

  // Objects.checkFromToIndex
  static int checkFromToIndex(int from, int to, int length) {
    if (from < 0 || from > to || to > length) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + to + ") out of bounds for length " + length);
    }
    return from;
  }

  // Objects.checkFromIndexSize
  static int checkFromIndexSize(int from, int size, int length) {
    if ((from | size | length) < 0 || size > length - from) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + from + " + " + size + ") out of bounds for length " + length);
    }
    return from;
  }

  // String.lines
  static java.util.stream.Stream<String> lines(String text) {
    String[] lines = text.split("\r\n|[\r\n]", -1);
    return java.util.Arrays.stream(
        lines, 0, lines.length - (lines[lines.length - 1].isEmpty() ? 1 : 0));
  }

  // String.transform
  static <R> R transform(
      String text, java.util.function.Function<? super String, ? extends R> function) {
    return function.apply(java.util.Objects.requireNonNull(text));
  }

  // StringBuilder.repeat
  static StringBuilder appendRepeated(StringBuilder builder, CharSequence text, int count) {
    return builder.append(repeat(String.valueOf(text), count));
  }

  // StringBuilder.repeat
  static StringBuilder appendRepeated(StringBuilder builder, int codePoint, int count) {
    return builder.append(repeat(new String(Character.toChars(codePoint)), count));
  }

  // Character.toString
  static String codePointToString(int codePoint) {
    return new String(Character.toChars(codePoint));
  }

  // Integer.parseInt
  static int parseInt(CharSequence text, int start, int end, int radix) {
    return Integer.parseInt(
        text.subSequence(checkFromToIndex(start, end, text.length()), end).toString(), radix);
  }

  // Long.parseLong
  static long parseLong(CharSequence text, int start, int end, int radix) {
    return Long.parseLong(
        text.subSequence(checkFromToIndex(start, end, text.length()), end).toString(), radix);
  }

  // Matcher.results
  static java.util.stream.Stream<java.util.regex.MatchResult> results(
      java.util.regex.Matcher matcher) {
    java.util.stream.Stream.Builder<java.util.regex.MatchResult> results =
        java.util.stream.Stream.builder();
    while (matcher.find()) {
      results.add(matcher.toMatchResult());
    }
    return results.build();
  }

  // Matcher.replaceAll
  static String replaceAll(
      java.util.regex.Matcher matcher,
      java.util.function.Function<java.util.regex.MatchResult, String> replacer) {
    StringBuffer result = new StringBuffer();
    for (matcher.reset(); matcher.find(); ) {
      matcher.appendReplacement(result, replacer.apply(matcher));
    }
    return matcher.appendTail(result).toString();
  }

  // Math.floorMod
  static int floorMod(long dividend, int divisor) {
    return (int) Math.floorMod(dividend, (long) divisor);
  }

  // Math.floorDiv
  static long floorDiv(long dividend, int divisor) {
    return Math.floorDiv(dividend, (long) divisor);
  }

  // Math.multiplyExact
  static long multiplyExact(long left, int right) {
    return Math.multiplyExact(left, (long) right);
  }

  // Math.multiplyFull
  static long multiplyFull(int left, int right) {
    return (long) left * right;
  }

  // Math.ceilDiv
  static int ceilDiv(int dividend, int divisor) {
    int quotient = dividend / divisor;
    return (dividend ^ divisor) >= 0 && quotient * divisor != dividend ? quotient + 1 : quotient;
  }

  // Math.ceilDiv
  static long ceilDiv(long dividend, long divisor) {
    long quotient = dividend / divisor;
    return (dividend ^ divisor) >= 0 && quotient * divisor != dividend ? quotient + 1 : quotient;
  }

  // Math.absExact
  static int absExact(int value) {
    return value < 0 ? Math.negateExact(value) : value;
  }

  // Math.absExact
  static long absExact(long value) {
    return value < 0 ? Math.negateExact(value) : value;
  }

  // Math.powExact
  static int powExact(int base, int exponent) {
    if (exponent < 0) {
      throw new ArithmeticException("negative exponent");
    }
    int power = 1;
    for (; exponent > 1; exponent >>>= 1) {
      power = (exponent & 1) == 0 ? power : Math.multiplyExact(power, base);
      base = Math.multiplyExact(base, base);
    }
    return exponent == 0 ? power : Math.multiplyExact(power, base);
  }

  // Math.powExact
  static long powExact(long base, int exponent) {
    if (exponent < 0) {
      throw new ArithmeticException("negative exponent");
    }
    long power = 1;
    for (; exponent > 1; exponent >>>= 1) {
      power = (exponent & 1) == 0 ? power : Math.multiplyExact(power, base);
      base = Math.multiplyExact(base, base);
    }
    return exponent == 0 ? power : Math.multiplyExact(power, base);
  }

  // Math.clamp
  static int clamp(long value, int min, int max) {
    if (min > max) {
      throw new IllegalArgumentException(min + " > " + max);
    }
    return (int) Math.min(max, Math.max(value, min));
  }

  // Math.clamp
  static long clamp(long value, long min, long max) {
    if (min > max) {
      throw new IllegalArgumentException(min + " > " + max);
    }
    return Math.min(max, Math.max(value, min));
  }

  // Math.clamp
  static float clamp(float value, float min, float max) {
    if (min != min || max != max || Float.compare(min, max) > 0) {
      throw new IllegalArgumentException(min + " > " + max);
    }
    return Math.min(max, Math.max(value, min));
  }

  // Math.clamp
  static double clamp(double value, double min, double max) {
    if (min != min || max != max || Double.compare(min, max) > 0) {
      throw new IllegalArgumentException(min + " > " + max);
    }
    return Math.min(max, Math.max(value, min));
  }

  // Arrays.mismatch
  static int mismatch(byte[] left, byte[] right) {
    int length = Math.min(left.length, right.length);
    for (int i = 0; i < length; i++) {
      if (left[i] != right[i]) {
        return i;
      }
    }
    return left.length == right.length ? -1 : length;
  }

  // Arrays.compare
  static int compareArrays(byte[] left, byte[] right) {
    if (left == null || right == null) {
      return left == right ? 0 : left == null ? -1 : 1;
    }
    for (int i = 0; i < Math.min(left.length, right.length); i++) {
      if (left[i] != right[i]) {
        return Byte.compare(left[i], right[i]);
      }
    }
    return left.length - right.length;
  }

  // Arrays.mismatch
  static int mismatch(char[] left, char[] right) {
    int length = Math.min(left.length, right.length);
    for (int i = 0; i < length; i++) {
      if (left[i] != right[i]) {
        return i;
      }
    }
    return left.length == right.length ? -1 : length;
  }

  // Arrays.compare
  static int compareArrays(char[] left, char[] right) {
    if (left == null || right == null) {
      return left == right ? 0 : left == null ? -1 : 1;
    }
    for (int i = 0; i < Math.min(left.length, right.length); i++) {
      if (left[i] != right[i]) {
        return Character.compare(left[i], right[i]);
      }
    }
    return left.length - right.length;
  }

  // Arrays.mismatch
  static int mismatch(int[] left, int[] right) {
    int length = Math.min(left.length, right.length);
    for (int i = 0; i < length; i++) {
      if (left[i] != right[i]) {
        return i;
      }
    }
    return left.length == right.length ? -1 : length;
  }

  // Arrays.compare
  static int compareArrays(int[] left, int[] right) {
    if (left == null || right == null) {
      return left == right ? 0 : left == null ? -1 : 1;
    }
    for (int i = 0; i < Math.min(left.length, right.length); i++) {
      if (left[i] != right[i]) {
        return Integer.compare(left[i], right[i]);
      }
    }
    return left.length - right.length;
  }

  // Arrays.mismatch
  static int mismatch(long[] left, long[] right) {
    int length = Math.min(left.length, right.length);
    for (int i = 0; i < length; i++) {
      if (left[i] != right[i]) {
        return i;
      }
    }
    return left.length == right.length ? -1 : length;
  }

  // Arrays.compare
  static int compareArrays(long[] left, long[] right) {
    if (left == null || right == null) {
      return left == right ? 0 : left == null ? -1 : 1;
    }
    for (int i = 0; i < Math.min(left.length, right.length); i++) {
      if (left[i] != right[i]) {
        return Long.compare(left[i], right[i]);
      }
    }
    return left.length - right.length;
  }

  // Arrays.equals
  static boolean rangesEqual(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    checkArrayRange(left.length, leftFrom, leftTo);
    checkArrayRange(right.length, rightFrom, rightTo);
    return java.util.Arrays.equals(
        java.util.Arrays.copyOfRange(left, leftFrom, leftTo),
        java.util.Arrays.copyOfRange(right, rightFrom, rightTo));
  }

  // Arrays.equals
  static boolean rangesEqual(
      char[] left, int leftFrom, int leftTo, char[] right, int rightFrom, int rightTo) {
    checkArrayRange(left.length, leftFrom, leftTo);
    checkArrayRange(right.length, rightFrom, rightTo);
    return java.util.Arrays.equals(
        java.util.Arrays.copyOfRange(left, leftFrom, leftTo),
        java.util.Arrays.copyOfRange(right, rightFrom, rightTo));
  }

  // Arrays.equals
  static boolean rangesEqual(
      int[] left, int leftFrom, int leftTo, int[] right, int rightFrom, int rightTo) {
    checkArrayRange(left.length, leftFrom, leftTo);
    checkArrayRange(right.length, rightFrom, rightTo);
    return java.util.Arrays.equals(
        java.util.Arrays.copyOfRange(left, leftFrom, leftTo),
        java.util.Arrays.copyOfRange(right, rightFrom, rightTo));
  }

  // (helper)
  static void checkArrayRange(int length, int from, int to) {
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    }
    if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
  }

  // BigInteger.sqrt
  static java.math.BigInteger sqrt(java.math.BigInteger value) {
    if (value.signum() < 0) {
      throw new ArithmeticException("Negative BigInteger");
    }
    java.math.BigInteger root = java.math.BigInteger.ZERO;
    for (int bit = value.bitLength() / 2; bit >= 0; bit--) {
      if (root.setBit(bit).pow(2).compareTo(value) <= 0) {
        root = root.setBit(bit);
      }
    }
    return root;
  }

  // BigInteger.TWO
  static java.math.BigInteger bigIntegerTwo() {
    return java.math.BigInteger.valueOf(2);
  }

  // InputStream.readAllBytes
  static byte[] readAllBytes(java.io.InputStream input) throws java.io.IOException {
    java.io.ByteArrayOutputStream output = new java.io.ByteArrayOutputStream();
    for (int next = input.read(); next >= 0; next = input.read()) {
      output.write(next);
    }
    return output.toByteArray();
  }

  // InputStream.readNBytes
  static byte[] readNBytes(java.io.InputStream input, int length) throws java.io.IOException {
    if (length < 0) {
      throw new IllegalArgumentException("len < 0");
    }
    java.io.ByteArrayOutputStream output = new java.io.ByteArrayOutputStream();
    for (int next; output.size() < length && (next = input.read()) >= 0; ) {
      output.write(next);
    }
    return output.toByteArray();
  }

  // InputStream.transferTo
  static long transferTo(java.io.InputStream input, java.io.OutputStream output)
      throws java.io.IOException {
    long count = 0;
    for (int next = input.read(); next >= 0; next = input.read(), count++) {
      output.write(next);
    }
    return count;
  }

  // ByteBuffer.get
  static java.nio.ByteBuffer getBytes(java.nio.ByteBuffer buffer, int index, byte[] target) {
    checkFromIndexSize(index, target.length, buffer.limit());
    for (int i = 0; i < target.length; i++) {
      target[i] = buffer.get(index + i);
    }
    return buffer;
  }

  // ByteBuffer.put
  static java.nio.ByteBuffer putBytes(java.nio.ByteBuffer buffer, int index, byte[] source) {
    checkFromIndexSize(index, source.length, buffer.limit());
    for (int i = 0; i < source.length; i++) {
      buffer.put(index + i, source[i]);
    }
    return buffer;
  }

  // String.indexOf
  static int indexOf(String text, int character, int start, int end) {
    int index = text.substring(start, end).indexOf(character);
    return index < 0 ? -1 : start + index;
  }

  // String.indexOf
  static int indexOf(String text, String part, int start, int end) {
    int index = text.substring(start, end).indexOf(part);
    return index < 0 ? -1 : start + index;
  }

  // Stream.gather
  static <T, R> java.util.stream.Stream<R> gather(
      java.util.stream.Stream<T> stream,
      java.util.function.Function<java.util.Iterator<T>, java.util.List<R>> gatherer) {
    return gatherer.apply(stream.iterator()).stream();
  }

  // Gatherers.windowFixed
  static <T>
      java.util.function.Function<java.util.Iterator<T>, java.util.List<java.util.List<T>>>
          windowFixed(int size) {
    return windows(size, size);
  }

  // Gatherers.windowSliding
  static <T>
      java.util.function.Function<java.util.Iterator<T>, java.util.List<java.util.List<T>>>
          windowSliding(int size) {
    return windows(size, 1);
  }

  // (helper)
  static <T>
      java.util.function.Function<java.util.Iterator<T>, java.util.List<java.util.List<T>>> windows(
          int size, int step) {
    if (size < 1) {
      throw new IllegalArgumentException("'windowSize' must be greater than zero");
    }
    return iterator -> {
      java.util.List<T> elements = new java.util.ArrayList<>();
      iterator.forEachRemaining(elements::add);
      java.util.List<java.util.List<T>> result = new java.util.ArrayList<>();
      for (int start = 0, end = 0; end < elements.size(); start += step) {
        end = start + Math.min(size, elements.size() - start);
        result.add(java.util.Collections.unmodifiableList(elements.subList(start, end)));
      }
      return result;
    };
  }

  // Gatherers.fold
  static <T, R> java.util.function.Function<java.util.Iterator<T>, java.util.List<R>> fold(
      java.util.function.Supplier<R> initial,
      java.util.function.BiFunction<? super R, ? super T, ? extends R> step) {
    return iterator -> {
      R state = initial.get();
      while (iterator.hasNext()) {
        state = step.apply(state, iterator.next());
      }
      return java.util.Collections.singletonList(state);
    };
  }

  // Gatherers.scan
  static <T, R> java.util.function.Function<java.util.Iterator<T>, java.util.List<R>> scan(
      java.util.function.Supplier<R> initial,
      java.util.function.BiFunction<? super R, ? super T, ? extends R> step) {
    return iterator -> {
      R state = initial.get();
      java.util.List<R> states = new java.util.ArrayList<>();
      while (iterator.hasNext()) {
        state = step.apply(state, iterator.next());
        states.add(state);
      }
      return states;
    };
  }

  // Collections.unmodifiableSequencedCollection
  static <E> java.util.Collection<E> unmodifiableSequencedCollection(
      java.util.Collection<? extends E> contents) {
    return java.util.Collections.unmodifiableCollection(contents);
  }

  // Collections.unmodifiableSequencedSet
  static <E> java.util.Set<E> unmodifiableSequencedSet(java.util.Set<? extends E> contents) {
    return java.util.Collections.unmodifiableSet(contents);
  }

  // Collections.unmodifiableSequencedMap
  static <K, V> java.util.Map<K, V> unmodifiableSequencedMap(
      java.util.Map<? extends K, ? extends V> contents) {
    return java.util.Collections.unmodifiableMap(contents);
  }

  // URLEncoder.encode
  static String encodeUrl(String text, java.nio.charset.Charset charset) {
    try {
      return java.net.URLEncoder.encode(text, charset.name());
    } catch (java.io.UnsupportedEncodingException exception) {
      throw new IllegalArgumentException(exception);
    }
  }

  // URLDecoder.decode
  static String decodeUrl(String text, java.nio.charset.Charset charset) {
    try {
      return java.net.URLDecoder.decode(text, charset.name());
    } catch (java.io.UnsupportedEncodingException exception) {
      throw new IllegalArgumentException(exception);
    }
  }

  // Duration.toSeconds
  static long toSeconds(java.time.Duration duration) {
    return duration.getSeconds();
  }
}
