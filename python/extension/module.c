/* gpublur._core: libgpublur's public calls, on the stable ABI. The package around it chooses the contexts and
 * makes the results. */
#include "tensor.h"

static const char CONTEXT[] = "gpublur.context";

static PyObject *error_type;

static PyObject *raise_for(gpublur_status status, const char *text) {
    PyErr_SetString(status == GPUBLUR_ERROR_INVALID ? PyExc_ValueError : error_type, text);
    return NULL;
}

static void destroy_context(PyObject *capsule) {
    gpublur_destroy(PyCapsule_GetPointer(capsule, CONTEXT));
}

static PyObject *create(PyObject *module, PyObject *args) {
    (void)module;
    gpublur_options options = GPUBLUR_OPTIONS_INIT;
    if (!PyArg_ParseTuple(args, "iiI", &options.backend, &options.device, &options.threads))
        return NULL;
    gpublur_context *context;
    const gpublur_status status = gpublur_create(&options, &context);
    if (status != GPUBLUR_OK)
        return raise_for(status, gpublur_status_text(status));
    /* One for a GPU lasts as long as the process, for the sake of queued work and CUDA graphs. */
    PyObject *capsule =
        PyCapsule_New(context, CONTEXT, options.backend == GPUBLUR_BACKEND_CUDA ? NULL : destroy_context);
    if (!capsule)
        gpublur_destroy(context);
    return capsule;
}

/* From a gpublur._filter.Filter. */
static bool read_filter(gpublur_filter *f, Py_ssize_t *colors, PyObject *given) {
    PyObject *color;
    if (!PyArg_ParseTuple(given, "iddiIIddddO", &f->kind, &f->radius, &f->radius_y, &f->edge, &f->passes,
                          &f->flags, &f->amount, &f->threshold, &f->range, &f->angle, &color) ||
        !PyArg_ParseTuple(color, "|ffff:color", &f->color[0], &f->color[1], &f->color[2], &f->color[3]))
        return false;
    *colors = PyTuple_Size(color);
    return true;
}

static bool check_color(Py_ssize_t colors, uint32_t channels) {
    if (colors > 0 && colors != channels)
        PyErr_Format(PyExc_ValueError, "color must have a value for each channel: %u, not %zd", channels,
                     colors);
    return !PyErr_Occurred();
}

typedef struct job {
    gpublur_filter filter;
    gpublur_batch batch;
    gpublur_selection selection;
    gpublur_image mask;
    gpublur_polygon *polygons;
    borrowed input, output, mask_samples;
} job;

/* `given` is None, or bytes that hold a double for each image. */
static bool read_radii(const double **radii, PyObject *given, uint32_t count) {
    if (given == Py_None)
        return true;
    const Py_ssize_t size = PyBytes_Size(given);
    *radii = (const double *)PyBytes_AsString(given);
    if (*radii && (size_t)size != count * sizeof(double))
        PyErr_Format(PyExc_ValueError, "there are %zd radii for %u images", size / (Py_ssize_t)sizeof(double),
                     count);
    return !PyErr_Occurred();
}

/* `given` is a tuple of bytes, each of which holds a polygon's points. */
static bool read_polygons(job *j, PyObject *given) {
    const Py_ssize_t count = PyTuple_Size(given);
    j->selection.polygons = j->polygons = count > 0 ? PyMem_Calloc((size_t)count, sizeof *j->polygons) : NULL;
    if (count > 0 && !j->polygons)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; j->polygons && i < count && !PyErr_Occurred(); i++) {
        PyObject *points = PyTuple_GetItem(given, i);
        j->polygons[j->selection.polygon_count++] =
            (gpublur_polygon){(const gpublur_point *)PyBytes_AsString(points),
                              .count = (size_t)PyBytes_Size(points) / sizeof(gpublur_point)};
    }
    return !PyErr_Occurred();
}

/* `given` is None, or a gpublur._filter.Selection, whose mask has packed rows. */
static bool read_selection(job *j, PyObject *given) {
    if (given == Py_None)
        return true;
    gpublur_selection *s = &j->selection;
    PyObject *mask, *polygons;
    Py_ssize_t region_bytes;
    if (!PyArg_ParseTuple(given, "y#OOdII", &s->regions, &region_bytes, &polygons, &mask, &s->feather,
                          &s->guard, &s->flags) ||
        !read_polygons(j, polygons) || (mask != Py_None && !borrow(&j->mask_samples, mask, "HW", false)))
        return false;
    const gpublur_tensor *t = &j->mask_samples.tensor;
    j->mask = (gpublur_image){sizeof j->mask, t->data, 0, t->width, t->height, 1, .type = t->type};
    s->mask = mask != Py_None ? &j->mask : NULL;
    s->region_count = (size_t)region_bytes / sizeof(gpublur_region);
    j->filter.selection = s;
    return true;
}

/* Work that is only queued keeps the GIL, which is then what makes threads take turns at a shared context. */
static PyObject *run(gpublur_context *context, const job *j) {
    PyThreadState *thread = j->batch.flags & GPUBLUR_NO_WAIT ? NULL : PyEval_SaveThread();
    const gpublur_status status =
        gpublur_apply_tensor(context, &j->filter, &j->input.tensor, &j->output.tensor, &j->batch);
    if (thread)
        PyEval_RestoreThread(thread);
    if (status != GPUBLUR_OK)
        return raise_for(status, gpublur_error(context));
    Py_RETURN_NONE;
}

static PyObject *apply(PyObject *module, PyObject *args) {
    (void)module;
    job j = {GPUBLUR_FILTER_INIT, GPUBLUR_BATCH_INIT, .selection = GPUBLUR_SELECTION_INIT};
    Py_ssize_t colors;
    PyObject *capsule, *described, *input, *output, *stream, *radii, *radii_y, *selection;
    const char *layout;
    int alpha, is_bfloat16;
    if (!PyArg_ParseTuple(args, "OOOsOp(OOOOi)", &capsule, &input, &output, &layout, &stream, &is_bfloat16,
                          &described, &radii, &radii_y, &selection, &alpha) ||
        !read_filter(&j.filter, &colors, described))
        return NULL;
    gpublur_context *context = PyCapsule_GetPointer(capsule, CONTEXT);
    if (context && stream != Py_None) {
        j.batch.cuda_stream = PyLong_AsVoidPtr(stream);
        j.batch.flags = GPUBLUR_NO_WAIT;
    }
    PyObject *result = NULL;
    if (!PyErr_Occurred() && borrow(&j.input, input, layout, false) &&
        borrow(&j.output, output, layout, true) && read_radii(&j.batch.radii, radii, j.input.tensor.count) &&
        read_radii(&j.batch.radii_y, radii_y, j.input.tensor.count) && read_selection(&j, selection) &&
        check_color(colors, j.input.tensor.channels)) {
        j.input.tensor.alpha = j.output.tensor.alpha = alpha;
        if (is_bfloat16)
            j.input.tensor.type = j.output.tensor.type = GPUBLUR_BF16;
        result = run(context, &j);
    }
    give_back(&j.input);
    give_back(&j.output);
    give_back(&j.mask_samples);
    PyMem_Free(j.polygons);
    return result;
}

static PyObject *reach(PyObject *module, PyObject *args) {
    (void)module;
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    PyObject *capsule, *described;
    if (!PyArg_ParseTuple(args, "OO", &capsule, &described) ||
        !read_filter(&filter, &(Py_ssize_t){0}, described))
        return NULL;
    gpublur_context *context = PyCapsule_GetPointer(capsule, CONTEXT);
    if (!context)
        return NULL;
    uint32_t pixels;
    const gpublur_status status = gpublur_reach(context, &filter, &pixels);
    return status == GPUBLUR_OK ? PyLong_FromUnsignedLong(pixels) : raise_for(status, gpublur_error(context));
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef methods[] = {{"create", create, METH_VARARGS, NULL},
                                    {"apply", apply, METH_VARARGS, NULL},
                                    {"reach", reach, METH_VARARGS, NULL},
                                    {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "gpublur._core", .m_size = -1,
                                     .m_methods = methods};
    PyObject *module = PyModule_Create(&definition);
    error_type = PyErr_NewExceptionWithDoc(
        "gpublur.Error", "A GPU is missing or has failed, or memory ran out.", PyExc_RuntimeError, NULL);
    if (module && PyModule_AddObjectRef(module, "Error", error_type) == 0 &&
        PyModule_AddStringConstant(module, "version", gpublur_version()) == 0)
        return module;
    Py_XDECREF(module);
    return NULL;
}
