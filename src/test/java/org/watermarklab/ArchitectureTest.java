package org.watermarklab;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Trace.class.getProtectionDomain().getCodeSource().getLocation());

  /**
   * Exercises are the top layer, and run replays as a learner does. Their entry point, Exercise, is
   * in the root package with all else that users call, which makes it the one exception.
   */
  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("org.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(equivalentTo(Exercise.class), resideInAPackage("..internal.exercise"))
        .check(LIBRARY);
  }

  @Test
  void onlyTheEngineTouchesFlinksInternals() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.engine")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.flink.runtime..",
            "org.apache.flink.streaming.runtime..",
            "org.apache.flink.streaming.api.graph..",
            "org.apache.flink.streaming.api.operators..")
        .check(LIBRARY);
  }

  @Test
  void theTraceIsPlainData() {
    noClasses()
        .that()
        .resideInAnyPackage("org.watermarklab.trace", "..internal.recording")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.flink..", "..internal.engine")
        .check(LIBRARY);
  }
}
