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

/* A step of a chain. Its texts and bytes are the caller's tuples'. */
typedef struct step {
    gpublur_filter filter;
    gpublur_selection selection;
    gpublur_image mask, map;
    gpublur_polygon *polygons;
    borrowed mask_samples, map_samples;
    Py_ssize_t colors;
} step;

typedef struct chain {
    PyObject *radii, *radii_y;
    int alpha, count;
    step steps[GPUBLUR_MAX_STEPS];
} chain;

typedef struct job {
    gpublur_batch batch;
    borrowed input, output;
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
static bool read_polygons(step *j, PyObject *given) {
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
static bool read_selection(step *j, PyObject *given) {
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

static bool read_map(step *s, PyObject *given) {
    if (given == Py_None)
        return true;
    if (!borrow(&s->map_samples, given, "HW", false))
        return false;
    const gpublur_tensor *t = &s->map_samples.tensor;
    s->map = (gpublur_image){sizeof s->map,
                             t->data,
                             t->height > 1 ? (size_t)t->row_step : 0,
                             t->width,
                             t->height,
                             1,
                             .type = t->type,
                             .memory = t->memory};
    s->filter.radius_map = &s->map;
    if (t->width > 1 && t->type <= GPUBLUR_F32 && t->pixel_step != 1 << t->type)
        PyErr_SetString(PyExc_ValueError, "the radius map's rows must be contiguous");
    return !PyErr_Occurred();
}

/* `given` is a gpublur._filter.Extras. */
static bool read_extras(step *s, PyObject *given, PyObject **next) {
    gpublur_filter *f = &s->filter;
    PyObject *map;
    Py_ssize_t weight_bytes;
    int edge_y;
    if (!PyArg_ParseTuple(given, "i(IIdii)(ddd)(ii)(y#I)OO", &edge_y, &f->width, &f->height, &f->scale,
                          &f->fit, &f->method, &f->brightness_change, &f->contrast_change,
                          &f->saturation_change, &f->offset_x, &f->offset_y, &f->weights, &weight_bytes,
                          &f->weights_width, &map, next))
        return false;
    f->edge_y = edge_y;
    f->weights_height =
        f->weights_width ? (uint32_t)((size_t)weight_bytes / sizeof(double) / f->weights_width) : 0;
    return read_map(s, map);
}

/* `given` is a gpublur._filter.Job. Let go of the chain even if this fails. */
static bool read_chain(chain *c, PyObject *given) {
    for (c->count = 0; given != Py_None;) {
        if (c->count == GPUBLUR_MAX_STEPS)
            return raise_for(GPUBLUR_ERROR_INVALID, "a chain can have 16 steps at most");
        step *s = &c->steps[c->count++];
        PyObject *described, *selection, *extras;
        *s = (step){GPUBLUR_FILTER_INIT, .selection = GPUBLUR_SELECTION_INIT};
        if (c->count > 1)
            s[-1].filter.next = &s->filter;
        if (!PyArg_ParseTuple(given, "OOOOiO", &described, &c->radii, &c->radii_y, &selection, &c->alpha,
                              &extras) ||
            !read_filter(&s->filter, &s->colors, described) || !read_selection(s, selection))
            return false;
        given = Py_None;
        if (extras != Py_None && !read_extras(s, extras, &given))
            return false;
    }
    return true;
}

static void let_go(chain *c) {
    for (step *s = c->steps; s < c->steps + c->count; s++) {
        give_back(&s->mask_samples);
        give_back(&s->map_samples);
        PyMem_Free(s->polygons);
    }
}

static bool check_colors(const chain *c, uint32_t channels) {
    for (const step *s = c->steps; s < c->steps + c->count && !PyErr_Occurred(); s++)
        if (s->filter.kind == GPUBLUR_REDACT && s->colors > 0 && s->colors != channels)
            PyErr_Format(PyExc_ValueError, "color must have a value for each channel: %u, not %zd", channels,
                         s->colors);
    return !PyErr_Occurred();
}

/* Work that is only queued keeps the GIL, which is then what makes threads take turns at a shared context. */
static PyObject *run(gpublur_context *context, const gpublur_filter *filter, const job *j) {
    PyThreadState *thread = j->batch.flags & GPUBLUR_NO_WAIT ? NULL : PyEval_SaveThread();
    const gpublur_status status =
        gpublur_apply_tensor(context, filter, &j->input.tensor, &j->output.tensor, &j->batch);
    if (thread)
        PyEval_RestoreThread(thread);
    if (status != GPUBLUR_OK)
        return raise_for(status, gpublur_error(context));
    Py_RETURN_NONE;
}

static PyObject *apply(PyObject *module, PyObject *args) {
    (void)module;
    job j = {.batch = GPUBLUR_BATCH_INIT};
    chain c;
    PyObject *capsule, *described, *input, *output, *stream;
    const char *layout;
    int is_bfloat16;
    if (!PyArg_ParseTuple(args, "OOOsOpO!", &capsule, &input, &output, &layout, &stream, &is_bfloat16,
                          &PyTuple_Type, &described))
        return NULL;
    gpublur_context *context = PyCapsule_GetPointer(capsule, CONTEXT);
    if (context && stream != Py_None) {
        j.batch.cuda_stream = PyLong_AsVoidPtr(stream);
        j.batch.flags = GPUBLUR_NO_WAIT;
    }
    PyObject *result = NULL;
    c.count = 0;
    if (!PyErr_Occurred() && read_chain(&c, described) && borrow(&j.input, input, layout, false) &&
        borrow(&j.output, output, layout, true) &&
        read_radii(&j.batch.radii, c.radii, j.input.tensor.count) &&
        read_radii(&j.batch.radii_y, c.radii_y, j.input.tensor.count) &&
        check_colors(&c, j.input.tensor.channels)) {
        j.input.tensor.alpha = j.output.tensor.alpha = c.alpha;
        if (is_bfloat16)
            j.input.tensor.type = j.output.tensor.type = GPUBLUR_BF16;
        result = run(context, &c.steps->filter, &j);
    }
    give_back(&j.input);
    give_back(&j.output);
    let_go(&c);
    return result;
}

/* The reach; or, given a width and a height, what they become. */
static PyObject *measure(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *capsule, *described;
    uint32_t width = 0, height = 0;
    chain c;
    c.count = 0;
    gpublur_context *context =
        PyArg_ParseTuple(args, "OO!|II", &capsule, &PyTuple_Type, &described, &width, &height) &&
                read_chain(&c, described)
            ? PyCapsule_GetPointer(capsule, CONTEXT)
            : NULL;
    const gpublur_status status = width ? gpublur_output_size(context, &c.steps->filter, &width, &height)
                                        : gpublur_reach(context, &c.steps->filter, &width);
    let_go(&c);
    return !context               ? NULL
           : status == GPUBLUR_OK ? Py_BuildValue("II", width, height)
                                  : raise_for(status, gpublur_error(context));
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef methods[] = {{"create", create, METH_VARARGS, NULL},
                                    {"apply", apply, METH_VARARGS, NULL},
                                    {"measure", measure, METH_VARARGS, NULL},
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
