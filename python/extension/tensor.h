/* A caller's array as a gpublur_tensor, without a copy. */
#ifndef GB_PYTHON_TENSOR_H
#define GB_PYTHON_TENSOR_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

#include "gpublur.h"

typedef struct borrowed {
    gpublur_tensor tensor;
    Py_buffer buffer;
} borrowed;

/* `array` is a DLPack capsule, which stays its owner's, or has the buffer protocol. `layout` names its axes,
 * with letters of NHWC. False with an exception set on failure. */
bool borrow(borrowed *loan, PyObject *array, const char *layout, bool writes);

/* Also for one that is all zeros, or that failed. */
void give_back(borrowed *loan);

#endif
