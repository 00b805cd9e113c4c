/* The module muro._native: it carries the words that bindings/core/src/wire.rs describes to the engine and back. */

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <stdint.h>
#include <string.h>

/* These are in bindings/c/src/calls.rs. */
int32_t muro_private_call(uint32_t function, const double *request, size_t request_count, const double **reply,
                          size_t *reply_count);
void muro_private_close(uint64_t handle);
size_t muro_open_objects(void);

enum { FEW_WORDS = 128 };

/* Some words, which are on the stack if they are few. */
typedef struct {
    double *all;
    size_t count;
    double few[FEW_WORDS];
} Words;

static int make_room(Words *words, size_t count) {
    words->count = count;
    words->all = count <= FEW_WORDS ? words->few : PyMem_Calloc(count, sizeof(double));
    return words->all ? 0 : (PyErr_NoMemory(), -1);
}

static void free_words(Words *words) {
    if (words->all != words->few) {
        PyMem_Free(words->all);
    }
}

static size_t words_in(PyObject *item) {
    return PyBytes_CheckExact(item) ? ((size_t)PyBytes_Size(item) + 7) / 8 : 1;
}

/* A float or an int in the list is one word. Bytes are as many as they fill. */
static int read_request(PyObject *list, Words *request) {
    Py_ssize_t length = PyList_Size(list);
    size_t count = 0;
    for (Py_ssize_t place = 0; place < length; place++) {
        count += words_in(PyList_GetItem(list, place));
    }
    if (length < 0 || make_room(request, count) < 0) {
        return -1;
    }
    double *word = request->all;
    for (Py_ssize_t place = 0; place < length; place++) {
        PyObject *item = PyList_GetItem(list, place);
        if (PyBytes_CheckExact(item)) {
            memset(word, 0, words_in(item) * sizeof(double));
            memcpy(word, PyBytes_AsString(item), (size_t)PyBytes_Size(item));
        } else if ((*word = PyFloat_AsDouble(item)) == -1.0 && PyErr_Occurred()) {
            free_words(request);
            return -1;
        }
        word += words_in(item);
    }
    return 0;
}

static PyObject *as_bytes(const Words *reply) {
    return PyByteArray_FromStringAndSize((const char *)reply->all, (Py_ssize_t)(reply->count * sizeof(double)));
}

static PyObject *as_list(const Words *reply) {
    PyObject *list = PyList_New((Py_ssize_t)reply->count);
    for (size_t place = 0; list && place < reply->count; place++) {
        PyObject *number = PyFloat_FromDouble(reply->all[place]);
        if (!number || PyList_SetItem(list, (Py_ssize_t)place, number) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

/* Has muro.errors raise the exception that a failure stands for. */
static PyObject *refuse(int32_t status, const Words *reply) {
    PyObject *errors = PyImport_ImportModule("muro.errors");
    PyObject *result = errors ? PyObject_CallMethod(errors, "_refuse", "iN", (int)status, as_bytes(reply)) : NULL;
    Py_XDECREF(errors);
    return result;
}

/* The arguments are the function's number, its words, and whether other threads may run meanwhile. */
static PyObject *exchange(PyObject *const *arguments, Py_ssize_t count, PyObject *(*convert)(const Words *)) {
    if (count != 3) {
        PyErr_SetString(PyExc_TypeError, "three arguments are needed");
        return NULL;
    }
    long function = PyLong_AsLong(arguments[0]);
    Words request, reply;
    if ((function == -1 && PyErr_Occurred()) || read_request(arguments[1], &request) < 0) {
        return NULL;
    }
    const double *answer;
    size_t answer_count;
    PyThreadState *released = arguments[2] == Py_True ? PyEval_SaveThread() : NULL;
    int32_t status = muro_private_call((uint32_t)function, request.all, request.count, &answer, &answer_count);
    if (released) {
        PyEval_RestoreThread(released);
    }
    free_words(&request);
    /* Making an object may run a finaliser, whose own call would overwrite the answer. So that is copied first. */
    if (make_room(&reply, answer_count) < 0) {
        return NULL;
    }
    memcpy(reply.all, answer, answer_count * sizeof(double));
    PyObject *result = status == 0 ? convert(&reply) : refuse(status, &reply);
    free_words(&reply);
    return result;
}

static PyObject *call(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
    return exchange(arguments, count, as_list);
}

static PyObject *call_for_bytes(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
    return exchange(arguments, count, as_bytes);
}

static PyObject *release(PyObject *Py_UNUSED(module), PyObject *handle) {
    double number = PyFloat_AsDouble(handle);
    if (number == -1.0 && PyErr_Occurred()) {
        return NULL;
    }
    muro_private_close((uint64_t)number);
    return Py_NewRef(Py_None);
}

static PyObject *open_objects(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    return PyLong_FromSize_t(muro_open_objects());
}

static PyMethodDef functions[] = {
    {"call", (PyCFunction)(void (*)(void))call, METH_FASTCALL, NULL},
    {"call_for_bytes", (PyCFunction)(void (*)(void))call_for_bytes, METH_FASTCALL, NULL},
    {"release", release, METH_O, NULL},
    {"open_objects", open_objects, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT, .m_name = "muro._native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) {
    return PyModuleDef_Init(&definition);
}
