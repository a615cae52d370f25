package tamis.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The functions of Tamis's public headers, as jni/ wraps them. A handle is a pointer, and text is
 * UTF-8. A failure throws a TamisException. A {@code task} tells whether the work was cancelled.
 */
final class Native {
    private static boolean isLoaded;

    private Native() {
    }

    /** Loads the library, unless that is done. It comes before any other call. */
    static synchronized void load() {
        if (isLoaded) {
            return;
        }
        try (InputStream list = resource("libraries")) {
            loadCopies(new String(list.readAllBytes(), UTF_8).lines().toList());
        } catch (IOException | UnsatisfiedLinkError cause) {
            throw new IllegalStateException("cannot load Tamis: " + cause.getMessage(), cause);
        }
        isLoaded = true;
    }

    private static InputStream resource(String name) throws IOException {
        String processor = System.getProperty("os.arch");
        InputStream content = Native.class.getResourceAsStream(processor + "/" + name);
        if (content == null || !System.getProperty("os.name").equals("Linux")) {
            throw new IOException("this jar is not for " + System.getProperty("os.name") + " on "
                + processor);
        }
        return content;
    }

    /**
     * Loads the first library, which needs the others. The system loads only files, so they are
     * copied to a folder that no other user can enter.
     */
    private static void loadCopies(List<String> names) throws IOException {
        Path folder = Files.createTempDirectory("tamis").toAbsolutePath();
        try {
            for (String name : names) {
                try (InputStream library = resource(name)) {
                    Files.copy(library, folder.resolve(name));
                }
            }
            System.load(folder.resolve(names.get(0)).toString());
        } finally {
            for (String name : names) {
                Files.deleteIfExists(folder.resolve(name));
            }
            Files.delete(folder);
        }
    }

    /** Returns the text as the natives take it, or null for null. */
    static byte[] utf8(String text) {
        if (text != null && text.indexOf(0) >= 0) {
            throw new IllegalArgumentException("there is a NUL in '" + text.replace('\0', ' ')
                + "'");
        }
        return text == null ? null : text.getBytes(UTF_8);
    }

    static byte[][] utf8(List<String> texts) {
        return texts == null ? null : texts.stream().map(Native::utf8).toArray(byte[][]::new);
    }

    static String text(byte[] utf8) {
        return utf8 == null ? null : new String(utf8, UTF_8);
    }

    // jni/descriptor.c

    /** With {@code vectorBits} of 0, 32 or 64, vectors are lists of their own or that float. */
    static native long plan(byte[] path, long version, byte[] tag, byte[] indexFolder,
        boolean usesIndex, byte[][] columns, int vectorBits, byte[] where, byte[] timeZone,
        int batchSize);

    /** A negative limit is none. */
    static native long narrow(long descriptor, byte[] where, byte[] schemaJson, long limit,
        long splitBytes, int parallelism);

    static native long fromJson(byte[] json);

    static native byte[] toJson(long descriptor);

    static native int countSplits(long descriptor);

    static native long extractSplit(long descriptor, int split);

    static native long estimateRows(long descriptor);

    static native long estimateBytes(long descriptor);

    static native byte[] warning(long descriptor, int index);

    static native void freeDescriptor(long descriptor);

    /** Returns an ArrowSchema. */
    static native long sourceSchema(long descriptor);

    static native boolean compiles(long schema, byte[] where);

    static native void freeSchema(long schema);

    // jni/run.c

    static native long scan(long descriptor, int threads, BooleanSupplier task);

    static native long listZonemaps(long source);

    /** Returns an ArrowSchema, which lasts as long as the run. */
    static native long batchSchema(long run);

    /** Returns an ArrowArray, which lasts until the next, or 0 at the end. */
    static native long nextBatch(long run, BooleanSupplier task);

    static native long count(long run, BooleanSupplier task);

    static native long[] rowsReadAndSkipped(long run);

    static native void freeRun(long run);

    // jni/store.c

    static native long openSource(byte[] path, long version);

    static native void freeSource(long source);

    static native long[] fragmentIds(long source);

    /** Returns the zonemap's bytes, or the name of the segment that it was written as. */
    static native byte[] buildZonemap(long source, byte[][] columns, long rowsPerZone,
        long[] fragments, int threads, boolean asSegment, BooleanSupplier task);

    static native long beginChange(long source, byte[] name);

    static native void commitSegments(long change, byte[][] names);

    static native void commitZonemaps(long change, byte[][] zonemaps);

    static native void freeChange(long change);

    static native void dropZonemap(long source, byte[] name);
}
