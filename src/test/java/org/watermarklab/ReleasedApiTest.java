package org.watermarklab;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Everything public in a release must stay. The files in {@code src/test/resources/released} list
 * it, and are only ever added to. At a release, {@link #main} prints the lines for its file.
 */
class ReleasedApiTest {
  private static final Path RELEASED = Path.of("src/test/resources/released");

  public static void main(String[] arguments) {
    signatures().forEach(System.out::println);
  }

  @Test
  void everyReleasedSignatureIsStillThere() throws IOException {
    assertThat(signatures()).containsAll(released("api.txt"));
  }

  /** Users implement these with lambdas, so one more abstract method would break their code. */
  @Test
  void noReleasedInterfaceHasGainedAnAbstractMethod() throws IOException {
    List<String> released = released("api.txt");
    Set<String> owners = released.stream().map(ReleasedApiTest::owner).collect(Collectors.toSet());

    assertThat(signatures())
        .filteredOn(line -> line.contains(": abstract ") && owners.contains(owner(line)))
        .isNotEmpty()
        .isSubsetOf(released);
  }

  @Test
  void everyReleasedExerciseIsStillThere() throws IOException {
    assertThat(released("exercises.txt"))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(Path.of("notebooks/exercises", name + ".md")).exists());
  }

  @Test
  void theHelpStillListsEveryReleasedCommand() throws IOException {
    assertThat(Files.readString(Path.of("lab"))).contains(released("commands.txt"));
  }

  private static List<String> released(String file) throws IOException {
    return Files.readAllLines(RELEASED.resolve(file));
  }

  private static String owner(String line) {
    return line.substring(0, line.indexOf(':'));
  }

  private static List<String> signatures() {
    return new ClassFileImporter()
        .importUrl(Trace.class.getProtectionDomain().getCodeSource().getLocation()).stream()
            .filter(
                type ->
                    List.of("org.watermarklab", "org.watermarklab.trace")
                        .contains(type.getPackageName()))
            .map(JavaClass::reflect)
            .filter(ReleasedApiTest::isPublic)
            .flatMap(type -> members(type).map(member -> type.getName() + ": " + member))
            .map(
                line ->
                    line.replaceAll(
                        "\\b(java\\.lang|java\\.util|org\\.watermarklab)\\.(?=[A-Z])", ""))
            .sorted()
            .distinct()
            .toList();
  }

  private static boolean isPublic(Class<?> type) {
    return type == null
        || (Modifier.isPublic(type.getModifiers()) && isPublic(type.getEnclosingClass()));
  }

  private static Stream<String> members(Class<?> type) {
    Stream<String> supertypes =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            .map(supertype -> "is a " + supertype.getTypeName())
            .filter(line -> !line.contains(".internal."));
    Stream<String> constructors =
        Stream.of(type.getConstructors())
            .map(
                one ->
                    "new"
                        + list(one.getGenericParameterTypes())
                        + throwing(one.getGenericExceptionTypes()));
    Stream<String> fields = Stream.of(type.getFields()).map(field -> field.getName());
    Stream<String> methods =
        Stream.of(type.getMethods())
            .filter(method -> method.getDeclaringClass().getName().startsWith("org.watermarklab"))
            .map(ReleasedApiTest::describe);
    return Stream.of(Stream.of("exists"), supertypes, constructors, fields, methods)
        .flatMap(lines -> lines);
  }

  private static String describe(Method method) {
    return (Modifier.toString(method.getModifiers() & (Modifier.ABSTRACT | Modifier.STATIC))
            + " "
            + method.getGenericReturnType().getTypeName()
            + " "
            + method.getName()
            + list(method.getGenericParameterTypes())
            + (method.isVarArgs() ? " with varargs" : "")
            + throwing(method.getGenericExceptionTypes()))
        .strip();
  }

  private static String throwing(Type[] exceptions) {
    return exceptions.length == 0 ? "" : " throws " + list(exceptions);
  }

  private static String list(Type[] types) {
    return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", ", "(", ")"));
  }
}
