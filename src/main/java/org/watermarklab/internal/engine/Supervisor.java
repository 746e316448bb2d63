package org.watermarklab.internal.engine;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.watermarklab.trace.Operator;

/** Runs one job from the caller's thread, and ends it if it hangs or is interrupted. */
final class Supervisor {
  private static final long START_POLL_NANOS = 200_000;
  private static final long POLL_MILLIS = 20;
  private static final long MOST_MILLIS_IN_FLINK = 120_000;
  private static final long MOST_MILLIS_TO_STOP = 5_000;

  private final Session session;
  private final JobGraph job;
  private final int taskCount;
  private long lastProgress = -1;
  private long stalledNanos;
  private long busyNanos;

  Supervisor(Session session, JobGraph job, int taskCount) {
    this.session = session;
    this.job = job;
    this.taskCount = taskCount;
  }

  /**
   * Returns once the job has closed its operators or failed. Any failure is left in the session.
   *
   * @return Flink's result, which may not be complete yet
   */
  CompletableFuture<JobResult> run() throws Exception {
    int slots = job.getMaximumParallelism();
    try {
      Cluster.SLOTS.acquire(slots);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Refusal("The replay was interrupted.");
    }
    try {
      Cluster cluster = Cluster.warm();
      CompletableFuture<JobResult> result = cluster.submit(job, session.id);
      boolean interrupted = false;
      try {
        runToEnd(result);
      } catch (InterruptedException e) {
        interrupted = true;
        session.fail(new Refusal("It was interrupted" + whereBusy() + "."));
      } catch (ExecutionException | RuntimeException e) {
        session.fail(e);
      }
      if (session.failure() != null && !result.isDone()) {
        abort(cluster, result);
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      return result;
    } finally {
      Cluster.SLOTS.release(slots);
    }
  }

  private void runToEnd(CompletableFuture<JobResult> result)
      throws InterruptedException, ExecutionException {
    await(CompletableFuture.anyOf(session.sourceIsUp, result));
    // Flink gives no signal when the last channel is connected.
    while (!result.isDone() && !isReady()) {
      LockSupport.parkNanos(START_POLL_NANOS);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      checkProgress(START_POLL_NANOS);
    }
    if (!result.isDone()) {
      await(CompletableFuture.anyOf(session.lockstep.parkAll(), result));
      List<TaskThread> tasks = session.lockstep.tasks();
      await(CompletableFuture.anyOf(tasks.get(0).submit(new Driver(session)::drive), result));
      tasks.forEach(TaskThread::release);
      // After that Flink only releases its resources, so the learner does not need to wait.
      await(CompletableFuture.anyOf(session.allClosed, result));
      if (session.allClosed.isDone() && tasks.stream().allMatch(TaskThread::isFinished)) {
        return;
      }
    }
    JobResult ended = await(result);
    if (!ended.isSuccess()) {
      throw new ExecutionException(
          ended.getSerializedThrowable().isPresent()
              ? ended.getSerializedThrowable().get().deserializeError(session.classLoader)
              : new IllegalStateException("Flink ended the job, and named no cause."));
    }
  }

  private boolean isReady() {
    int readers = session.topology.sources().stream().mapToInt(Operator::parallelism).sum();
    if (session.readers.size() < readers) {
      return false;
    }
    List<TaskThread> tasks = session.lockstep.tasks();
    return tasks.size() == taskCount && tasks.stream().allMatch(TaskThread::isReady);
  }

  private <V> V await(Future<V> future) throws InterruptedException, ExecutionException {
    while (true) {
      try {
        return future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        checkProgress(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
      }
    }
  }

  /** Measures time by adding up its own waits, so that a pause of the whole JVM is not counted. */
  private void checkProgress(long waitedNanos) {
    if (session.progress() != lastProgress) {
      lastProgress = session.progress();
      stalledNanos = 0;
      busyNanos = 0;
    }
    stalledNanos += waitedNanos;
    if (session.lockstep.tasks().stream().anyMatch(TaskThread::isBusy)) {
      busyNanos += waitedNanos;
    }
    long limitMillis = session.limits.stepTimeout().toMillis();
    if (TimeUnit.NANOSECONDS.toMillis(busyNanos) > limitMillis) {
      throw new Refusal(stuck(limitMillis));
    }
    if (TimeUnit.NANOSECONDS.toMillis(stalledNanos - busyNanos)
        > Math.max(MOST_MILLIS_IN_FLINK, limitMillis)) {
      throw new Refusal(
          "The job made no progress for two minutes or more. If the machine is only slow, allow it longer with withStepTimeout(...).");
    }
  }

  private String stuck(long limitMillis) {
    if (Arrays.toString(busyStack()).contains("requestMemorySegmentBlocking")) {
      return "A record is too large to pass between tasks. Make it smaller, or use"
          + " parallelism 1. "
          + Capacity.networkAdvice();
    }
    return "The job was stuck"
        + whereBusy()
        + " for "
        + (limitMillis % 1000 == 0 ? limitMillis / 1000 + " s" : limitMillis + " ms")
        + ". Look for an endless loop. If the code is only slow, allow it more with"
        + " withStepTimeout(...).";
  }

  private String whereBusy() {
    return Failure.learnersMethod(busyStack()).map(method -> " in " + method).orElse("");
  }

  private StackTraceElement[] busyStack() {
    return session.lockstep.tasks().stream()
        .filter(TaskThread::isBusy)
        .findFirst()
        .map(TaskThread::stack)
        .orElse(new StackTraceElement[0]);
  }

  /** Cancels the job. A thread that keeps running after that is stopped by force. */
  private void abort(Cluster cluster, CompletableFuture<JobResult> result) {
    cluster.cancel(job);
    for (long waited = 0; waited < MOST_MILLIS_TO_STOP; waited += 250) {
      try {
        result.get(250, TimeUnit.MILLISECONDS);
        return;
      } catch (TimeoutException | InterruptedException e) {
        session.lockstep.tasks().forEach(TaskThread::stopIfBusy);
      } catch (ExecutionException e) {
        break;
      }
    }
    cluster.retire();
  }
}
