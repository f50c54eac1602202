#include "formats/samples.h"

#include "support/message.h"
#include "support/output.h"

epca_status sample_format_for_path(const char *path, const sample_format **format,
                                   epca_error *error) {
    static const sample_format *const formats[] = {&csv_samples, &npy_samples, &png_samples, NULL};
    for (size_t i = 0; formats[i]; i++) {
        *format = formats[i];
        if (path_has_extension(path, formats[i]->extension)) return EPCA_OK;
    }
    *format = &text_samples;
    if (path_is_special(path)) return EPCA_OK;
    return fail(error, EPCA_BAD_INPUT, "-o needs a name that ends in .csv, .npy or .png, not '%s'",
                path);
}

size_t sample_set_side(const sample_set *self, int axis) {
    return (size_t)(self->window.high[axis] - self->window.low[axis]) + 1;
}

const char *sample_set_cell_name(const sample_set *self, size_t cell) {
    if (epca_model_dimension(self->model) > 0) return NULL;
    return epca_model_cell_name(self->model, (size_t)self->window.low[0] + cell);
}
