package org.watermarklab.internal.recording;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The learner's values as text that is the same in every run. */
public final class Values {
  private Values() {}

  /** Its own {@code toString()}, or its fields where that fails or is only an address. */
  public static String text(@Nullable Object value) {
    return text(value, true);
  }

  /** The class's name, or for an anonymous class the name of the type that it extends. */
  public static String typeName(Class<?> type) {
    // JShell makes up a name for an anonymous class that is assigned to a var.
    boolean anonymous = type.isAnonymousClass() || type.getName().contains("$JShell$anonymous$");
    if (!anonymous && !type.isSynthetic()) {
      return type.getSimpleName();
    }
    Class<?>[] interfaces = type.getInterfaces();
    return (interfaces.length > 0 ? interfaces[0] : type.getSuperclass()).getSimpleName();
  }

  /** The instance fields that can be read, inherited ones first. */
  public static List<Field> fields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    if (type.getSuperclass() != null) {
      fields.addAll(fields(type.getSuperclass()));
    }
    for (Field field : type.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())
          && !field.getName().startsWith("this$")
          && field.trySetAccessible()) {
        fields.add(field);
      }
    }
    return fields;
  }

  public static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String text(@Nullable Object value, boolean withFields) {
    if (value == null) {
      return "null";
    }
    if (value.getClass().isArray()) {
      String wrapped = Arrays.deepToString(new Object[] {value});
      return wrapped.substring(1, wrapped.length() - 1);
    }
    String own = ownText(value);
    if (own != null && !own.startsWith(value.getClass().getName() + "@")) {
      return own;
    }
    String name = typeName(value.getClass());
    StringJoiner text = new StringJoiner(", ", name + "[", "]").setEmptyValue(name);
    for (Field field : withFields ? fields(value.getClass()) : List.<Field>of()) {
      text.add(field.getName() + "=" + text(read(field, value), false));
    }
    return text.toString();
  }

  /** Null if {@code toString()} fails. Plain Flink never calls it, so it must not fail a replay. */
  private static @Nullable String ownText(Object value) {
    try {
      return value.toString();
    } catch (RuntimeException e) {
      return null;
    }
  }
}
