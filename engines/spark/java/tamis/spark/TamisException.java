package tamis.spark;

/**
 * A failure of the native library, with its message. It is an IllegalArgumentException because
 * PySpark turns those into exceptions of its own.
 */
public final class TamisException extends IllegalArgumentException {
    static final int ENOENT = 2;

    private static final long serialVersionUID = 1;

    private final int errno;
    private final String reason;

    /** jni/call.c calls it. */
    TamisException(int errno, byte[] message, byte[] reason) {
        super(Native.text(message));
        this.errno = errno;
        this.reason = Native.text(reason);
    }

    /** Returns the status, such as ESTALE for data that has changed since it was loaded. */
    public int errno() {
        return errno;
    }

    /** Returns a name such as CORRUPT_DATA or UNSUPPORTED_TYPE, or null if none is known. */
    public String reason() {
        return reason;
    }
}
