/* A NumPy array of positions in the states, of any real type, byte order and memory order. */
#include "formats/saved.h"
#include "support/allocate.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { MOST_AXES = EPCA_MAX_DIMENSION + 2, LONGEST_HEADER = 1 << 12 };

typedef struct {
    const uint8_t *data;
    char kind; /* b, u, i or f */
    size_t item_bytes;
    bool is_big_endian, is_fortran;
    int axis_count;
    size_t sides[MOST_AXES], strides[MOST_AXES]; /* in items */
} array;

/* ---- The header, which is a dictionary in Python's syntax ---- */

static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool read_type(array *self, const char *type) {
    if (strlen(type) < 4 || !strchr("<>|=", type[0]) || !strchr("'\"", type[3])) return false;
    self->is_big_endian = type[0] == '>';
    self->kind = type[1];
    self->item_bytes = (size_t)(type[2] - '0');
    return strchr("buif", self->kind) && strchr(self->kind == 'f' ? "48" : "1248", type[2]);
}

static bool read_shape(array *self, const char *shape) {
    if (*shape++ != '(') return false;
    for (char *end; *shape != ')'; shape = end + strspn(end, "L, ")) {
        if (self->axis_count == MOST_AXES || !strchr("0123456789", *shape) || !*shape) return false;
        self->sides[self->axis_count++] = strtoull(shape, &end, 10);
    }
    return true;
}

static epca_status read_header(array *self, const char *path, const uint8_t *bytes, size_t size,
                               epca_error *error) {
    if (size < 12 || memcmp(bytes, "\x93NUMPY", 6) != 0)
        return fail(error, EPCA_BAD_INPUT, "%s is not a .npy file", path);
    size_t start = bytes[6] == 1 ? 10 : 12, length = 0;
    for (size_t i = start; i-- > 8;) length = length << 8 | bytes[i];
    if (length >= LONGEST_HEADER || start + length > size)
        return fail(error, EPCA_BAD_INPUT, "%s has a damaged header", path);
    char header[LONGEST_HEADER] = "";
    memcpy(header, bytes + start, length);
    if (!read_type(self, value_of(header, "descr")))
        return fail(error, EPCA_BAD_INPUT,
                    "%s must hold booleans, integers, or floats of 32 or 64 bits; save it with "
                    ".astype('uint8')",
                    path);
    if (!read_shape(self, value_of(header, "shape")))
        return fail(error, EPCA_BAD_INPUT, "%s has a damaged shape, or more than %d axes", path,
                    MOST_AXES);
    self->is_fortran = *value_of(header, "fortran_order") == 'T';
    self->data = bytes + start + length;
    double needed = (double)self->item_bytes;
    for (int axis = 0; axis < self->axis_count; axis++) needed *= (double)self->sides[axis];
    if (needed == 0) return fail(error, EPCA_BAD_INPUT, "%s is an empty array", path);
    if (needed <= (double)(size - start - length)) return EPCA_OK;
    return fail(error, EPCA_BAD_INPUT, "%s is cut short", path);
}

/* ---- The items ---- */

static void find_strides(array *self) {
    size_t stride = 1;
    for (int i = 0; i < self->axis_count; i++) {
        int axis = self->is_fortran ? i : self->axis_count - 1 - i;
        self->strides[axis] = stride;
        stride *= self->sides[axis];
    }
}

static double item_at(const array *self, size_t index) {
    const uint8_t *bytes = self->data + index * self->item_bytes;
    size_t size = self->item_bytes;
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } item = {0};
    for (size_t i = 0; i < size; i++)
        item.bits = item.bits << 8 | bytes[self->is_big_endian ? i : size - 1 - i];
    if (self->kind == 'f') return size == 8 ? item.wide : item.narrow;
    if (self->kind != 'i') return (double)item.bits;
    return (double)((int64_t)(item.bits << (64 - 8 * size)) >> (64 - 8 * size));
}

static void spell_shape(const size_t *sides, int count, char *text, size_t size) {
    *text = '\0';
    for (int i = 0, length = 0; i < count; i++)
        length += snprintf(text + length, size - length, "%s%zu", i ? ", " : "", sides[i]);
}

static epca_status check_shape(const array *self, const saved_set *saved, epca_error *error) {
    int dimension = saved->set.window.dimension, extra = self->axis_count - dimension;
    size_t sides[EPCA_MAX_DIMENSION] = {0};
    for (int axis = 0; axis < dimension; axis++) sides[axis] = sample_set_side(&saved->set, axis);
    if (extra >= 0 && extra <= 2 &&
        memcmp(self->sides + extra, sides, dimension * sizeof *sides) == 0)
        return EPCA_OK;
    char found[MOST_AXES * 24], wanted[MOST_AXES * 24];
    spell_shape(self->sides, self->axis_count, found, sizeof found);
    spell_shape(sides, dimension, wanted, sizeof wanted);
    return fail(error, EPCA_BAD_INPUT,
                "%s has the shape (%s), but the start needs (%s), (replicas, %s) or (replicas, "
                "times, %s)",
                saved->path, found, wanted, wanted, wanted);
}

/* Copies the items along this axis and the later ones. The envelope's ? is not taken, because a
 * file of the states 1 and 2 themselves would then pass for one of positions. */
static epca_status copy_axis(const array *self, int axis, size_t index, saved_set *saved,
                             uint8_t **to, epca_error *error) {
    if (axis < self->axis_count) {
        bool is_time = axis == 1 && self->axis_count == saved->set.window.dimension + 2;
        for (size_t i = is_time ? self->sides[axis] - 1 : 0; i < self->sides[axis]; i++)
            TRY(copy_axis(self, axis + 1, index + i * self->strides[axis], saved, to, error));
        return EPCA_OK;
    }
    double item = item_at(self, index);
    size_t state_count = epca_model_state_count(saved->set.model);
    if (!(item >= 0 && item < (double)state_count && item == floor(item)))
        return fail(error, EPCA_BAD_INPUT,
                    "%s holds %g, but a .npy start holds positions in the model's states, from 0 "
                    "to %zu; a .csv start holds the states themselves, or ?",
                    saved->path, item, state_count - 1);
    *(*to)++ = (uint8_t)item;
    return EPCA_OK;
}

static epca_status read_bytes(saved_set *self, const uint8_t *bytes, size_t size,
                              epca_error *error) {
    array whole = {0};
    TRY(read_header(&whole, self->path, bytes, size, error));
    TRY(check_shape(&whole, self, error));
    find_strides(&whole);
    self->set.count = whole.axis_count > self->set.window.dimension ? whole.sides[0] : 1;
    uint8_t *to = self->states = allocate(self->set.count, self->set.cells);
    return copy_axis(&whole, 0, 0, self, &to, error);
}

/* The file is mapped, so that a long trajectory costs only its last frames. */
epca_status saved_read_npy(saved_set *self, FILE *file, epca_error *error) {
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0)
        return fail(error, EPCA_BAD_INPUT, "%s is empty, or is not a plain file", self->path);
    size_t size = (size_t)facts.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    if (bytes == MAP_FAILED)
        return fail(error, EPCA_SYSTEM_ERROR, "cannot read %s: %s", self->path, strerror(errno));
    epca_status status = read_bytes(self, bytes, size, error);
    munmap(bytes, size);
    return status;
}
