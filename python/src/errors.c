/* Converts between the library's errors and Python exceptions, and notices Ctrl-C while the GIL is
 * released. */
#include "binding.h"

#include <pthread.h>
#include <stdarg.h>
#include <time.h>

/* Taking the GIL can cost a switch interval, 5 ms, so it is done far less often than that. */
#define POLL_NANOSECONDS 50000000

static PyObject *error_type, *fallback_type;

/* What a signal handler raised, until it can be raised again. */
static _Thread_local struct {
    PyObject *type, *value, *traceback;
} caught;

static _Thread_local int64_t next_poll;

static unsigned long main_thread;

unsigned long n_forks;

/* As in Python, the thread that forked becomes the main one. */
static void note_fork(void)
{
    main_thread = (unsigned long)pthread_self();
    n_forks++;
}

static bool find_main_thread(void)
{
    if (pthread_atfork(NULL, NULL, note_fork))
        return PyErr_NoMemory();

    PyObject *threading = PyImport_ImportModule("threading");
    PyObject *thread = threading ? PyObject_CallMethod(threading, "main_thread", NULL) : NULL;
    PyObject *ident = thread ? PyObject_GetAttrString(thread, "ident") : NULL;

    if (ident)
        main_thread = PyLong_AsUnsignedLong(ident);
    Py_XDECREF(ident);
    Py_XDECREF(thread);
    Py_XDECREF(threading);
    return !PyErr_Occurred();
}

bool add_error_types(PyObject *module)
{
    error_type = PyErr_NewExceptionWithDoc(
        "tamis.Error",
        "A failure of Tamis.\n\n`errno` gives its kind, such as errno.ENOTSUP. `reason` names its "
        "cause, such as \"CORRUPT_DATA\", or is None. Decide by those, and not by the message.",
        NULL, NULL);
    if (!error_type || PyModule_AddObjectRef(module, "Error", error_type))
        return false;
    fallback_type = PyErr_NewExceptionWithDoc(
        "tamis.Fallback",
        "Tamis declines a descriptor's scan, so the engine must run it. `reason` names why.",
        error_type, NULL);
    return fallback_type && !PyModule_AddObjectRef(module, "Fallback", fallback_type) &&
           find_main_thread();
}

static int raise_caught(void *unused)
{
    if (!caught.type)
        return 0;
    PyErr_Restore(caught.type, caught.value, caught.traceback);
    caught.type = NULL;
    return -1;
}

/* Takes the value. */
static bool set_attribute(PyObject *object, const char *name, PyObject *value)
{
    const bool is_set = value && !PyObject_SetAttrString(object, name, value);

    Py_XDECREF(value);
    return is_set;
}

static PyObject *decode(const char *text, size_t length)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)length, "replace");
}

/* Returns NULL if making the exception raised another. */
static PyObject *new_error(PyObject *type, int status, const char *message)
{
    PyObject *text = decode(message, strlen(message));
    PyObject *exception = text ? PyObject_CallFunctionObjArgs(type, text, NULL) : NULL;

    Py_XDECREF(text);
    if (exception && (!set_attribute(exception, "errno", PyLong_FromLong(status)) ||
                      !set_attribute(exception, "reason", Py_NewRef(Py_None))))
        Py_CLEAR(exception);
    return exception;
}

void raise_error(int status, const char *message)
{
    PyObject *exception = raise_caught(NULL) ? NULL : new_error(error_type, status, message);

    if (exception)
        PyErr_SetObject(error_type, exception);
    Py_XDECREF(exception);
}

/* The package reads `_without_advice` where it has better advice than the library's. */
static bool add_reason(PyObject *exception, const tamis_error *error)
{
    const char *reason = tamis_reason_name(tamis_error_reason(error));

    return !reason ||
           (set_attribute(exception, "reason", PyUnicode_FromString(reason)) &&
            set_attribute(exception, "_without_advice",
                          decode(error->message, tamis_error_length_without_advice(error))));
}

void raise_library_error(int status, const tamis_error *error)
{
    PyObject *type = tamis_fallback_reason(status, error) ? fallback_type : error_type;
    const bool load_may_help = type == error_type && status == ENOTSUP &&
                               tamis_error_reason(error) == TAMIS_REASON_UNSUPPORTED_FILTER;
    char message[2 * sizeof *error];

    (void)snprintf(message, sizeof message, "%s%s", error->message,
                   load_may_help ? "; tamis.load() takes more of SQL" : "");

    PyObject *exception = raise_caught(NULL) ? NULL : new_error(type, status, message);

    if (exception && add_reason(exception, error))
        PyErr_SetObject(type, exception);
    Py_XDECREF(exception);
}

void *fail_with(int status, const char *format, ...)
{
    char message[2 * sizeof(tamis_error)];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return fail(status, message);
}

static int errno_of(PyObject *exception)
{
    PyObject *attribute = PyObject_GetAttrString(exception, "errno");
    const long number = attribute && PyLong_Check(attribute) ? PyLong_AsLong(attribute) : 0;

    Py_XDECREF(attribute);
    PyErr_Clear();
    if (number > 0 && number <= INT_MAX)
        return (int)number;
    if (PyErr_GivenExceptionMatches(exception, PyExc_MemoryError))
        return ENOMEM;
    return PyErr_GivenExceptionMatches(exception, PyExc_OSError) ? EIO : EINVAL;
}

int take_exception(tamis_error *error)
{
    PyObject *type, *value, *traceback;

    if (!PyErr_ExceptionMatches(PyExc_Exception) && !caught.type) {
        PyErr_Fetch(&caught.type, &caught.value, &caught.traceback);
        (void)snprintf(error->message, sizeof error->message, "interrupted");
        return ECANCELED;
    }
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);

    const int status = errno_of(value);
    PyObject *text = PyObject_Str(value);
    PyObject *bytes = text ? PyUnicode_AsEncodedString(text, "utf-8", "replace") : NULL;

    (void)snprintf(error->message, sizeof error->message, "%s",
                   bytes ? PyBytes_AsString(bytes) : "");
    PyErr_Clear();
    Py_XDECREF(bytes);
    Py_XDECREF(text);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
    return status;
}

static bool is_time_to_poll(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);

    const int64_t now = (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;

    if (now < next_poll)
        return false;
    next_poll = now + POLL_NANOSECONDS;
    return true;
}

/* Other threads run no handlers, and whoever holds the GIL may be waiting for them. */
bool poll_signals(void *unused)
{
    if (PyThread_get_thread_ident() != main_thread || !is_time_to_poll())
        return false;

    const PyGILState_STATE state = PyGILState_Ensure();

    if (!caught.type && PyErr_CheckSignals())
        PyErr_Fetch(&caught.type, &caught.value, &caught.traceback);
    PyGILState_Release(state);
    return caught.type;
}

void raise_signal_later(void)
{
    if (caught.type)
        (void)Py_AddPendingCall(raise_caught, NULL);
}
