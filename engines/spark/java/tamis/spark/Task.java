package tamis.spark;

import org.apache.spark.TaskContext;

/** What native work needs to know of the Spark task whose thread it is on, if there is one. */
final class Task {
    private Task() {
    }

    static boolean isCancelled() {
        TaskContext task = TaskContext.get();
        return task != null && task.isInterrupted();
    }

    /** Returns the threads that the user asked for, or for 0 the task's cores. */
    @SuppressWarnings("deprecation") // Spark 4.0 has only cpus()
    static int threads(int wanted) {
        TaskContext task = TaskContext.get();
        return Math.max(wanted == 0 && task != null ? task.cpus() : wanted, 1);
    }
}
