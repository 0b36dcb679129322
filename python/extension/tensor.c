#include "tensor.h"

#include <string.h>

enum {
    MOST_AXES = 4,
    UNKNOWN_TYPE = -1
};

/* What a capsule named "dltensor" begins with, and the values that matter here. */
typedef struct dl_tensor {
    void *data;
    int32_t device_type, device;
    int32_t dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape, *strides; /* in samples; without strides it is packed */
    uint64_t byte_offset;
} dl_tensor;

enum {
    DL_CPU = 1,
    DL_CUDA = 2,
    DL_CUDA_HOST = 3,
    DL_CUDA_MANAGED = 13
};
enum {
    DL_UNSIGNED = 1,
    DL_FLOAT = 2,
    DL_BFLOAT = 4
};

static const struct {
    char format; /* for the buffer protocol */
    int code, bits;
} TYPES[] = {[GPUBLUR_U8] = {'B', DL_UNSIGNED, 8},
             [GPUBLUR_U16] = {'H', DL_UNSIGNED, 16},
             [GPUBLUR_F32] = {'f', DL_FLOAT, 32},
             [GPUBLUR_F16] = {'e', DL_FLOAT, 16},
             [GPUBLUR_BF16] = {0, DL_BFLOAT, 16}};

typedef struct axes {
    int count;
    int64_t sizes[MOST_AXES], steps[MOST_AXES];
} axes;

static bool fail(PyObject *type, const char *text) {
    PyErr_SetString(type, text);
    return false;
}

static bool read_capsule(gpublur_tensor *tensor, axes *a, PyObject *capsule) {
    const dl_tensor *given = PyCapsule_GetPointer(capsule, "dltensor");
    if (!given)
        return false;
    const bool on_gpu = given->device_type == DL_CUDA || given->device_type == DL_CUDA_MANAGED;
    if (!on_gpu && given->device_type != DL_CPU && given->device_type != DL_CUDA_HOST)
        return fail(PyExc_ValueError, "the array is on a device that is neither the CPU nor a CUDA GPU");
    tensor->memory = on_gpu ? GPUBLUR_MEMORY_CUDA : GPUBLUR_MEMORY_HOST;
    tensor->data = (char *)given->data + given->byte_offset;
    for (int type = GPUBLUR_U8; type <= GPUBLUR_BF16; type++)
        if (given->code == TYPES[type].code && given->bits == TYPES[type].bits && given->lanes == 1)
            tensor->type = type;
    a->count = given->dimensions;
    int64_t packed = 1;
    for (int i = a->count - 1; i >= 0 && a->count <= MOST_AXES; packed *= given->shape[i--]) {
        a->sizes[i] = given->shape[i];
        a->steps[i] = (given->strides ? given->strides[i] : packed) * (given->bits / 8);
    }
    return true;
}

static bool read_buffer(borrowed *loan, axes *a, PyObject *array, bool writes) {
    const Py_buffer *given = &loan->buffer;
    if (PyObject_GetBuffer(array, &loan->buffer, writes ? PyBUF_RECORDS : PyBUF_RECORDS_RO) != 0)
        return false;
    loan->tensor.data = given->buf;
    const char *format = given->format + strspn(given->format, PY_LITTLE_ENDIAN ? "@=<" : "@=>");
    for (int type = GPUBLUR_U8; type < GPUBLUR_BF16; type++)
        if (format[0] == TYPES[type].format && format[1] == '\0')
            loan->tensor.type = type;
    a->count = given->ndim;
    for (int i = 0; i < a->count && i < MOST_AXES; i++) {
        a->sizes[i] = given->shape[i];
        a->steps[i] = given->strides[i];
    }
    return true;
}

static bool name_axes(gpublur_tensor *t, const axes *a, const char *layout) {
    static const char names[] = "NHWC";
    uint32_t *const sizes[] = {&t->count, &t->height, &t->width, &t->channels};
    int64_t *const steps[] = {&t->image_step, &t->row_step, &t->pixel_step, &t->channel_step};
    if (a->count > MOST_AXES || strlen(layout) != (size_t)a->count)
        return fail(PyExc_ValueError, "the layout does not have a letter for each of the array's axes");
    for (int i = 0; i < MOST_AXES; i++) {
        const char *letter = strchr(layout, names[i]);
        if (letter && a->sizes[letter - layout] > INT32_MAX)
            return fail(PyExc_ValueError, "an axis of the array is too long");
        *sizes[i] = letter ? (uint32_t)a->sizes[letter - layout] : 1;
        *steps[i] = letter ? a->steps[letter - layout] : 0;
    }
    return true;
}

bool borrow(borrowed *loan, PyObject *array, const char *layout, bool writes) {
    axes a = {0};
    loan->tensor = (gpublur_tensor)GPUBLUR_TENSOR_INIT;
    loan->tensor.type = UNKNOWN_TYPE;
    if (!(PyCapsule_CheckExact(array) ? read_capsule(&loan->tensor, &a, array)
                                      : read_buffer(loan, &a, array, writes)))
        return false;
    if (loan->tensor.type == UNKNOWN_TYPE)
        return fail(
            PyExc_TypeError,
            "the samples must be uint8, uint16, float16, bfloat16 or float32, in this machine's byte order");
    return name_axes(&loan->tensor, &a, layout);
}

void give_back(borrowed *loan) {
    if (loan->buffer.obj)
        PyBuffer_Release(&loan->buffer);
}
