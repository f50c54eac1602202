#include "schedule/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

epca_status epca_log_fail(const epca_log *self, epca_error *error) {
    return EPCA_FAIL(error, EPCA_SYSTEM_ERROR, "cannot save the checkpoint %.400s: %s", self->path,
                     strerror(errno));
}

static bool make_file(epca_log *self) {
    char *name;
    if (asprintf(&name, "%s.XXXXXX", self->path) < 0) return false;
    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(name);
        self->file = fdopen(descriptor, "w+b");
        if (!self->file) close(descriptor);
    }
    free(name);
    return self->file;
}

epca_status epca_log_append(epca_log *self, const void *bytes, size_t size, epca_error *error) {
    if (size == 0) return EPCA_OK;
    if ((!self->file && !make_file(self)) || fseeko(self->file, (off_t)self->size, SEEK_SET) != 0 ||
        fwrite(bytes, size, 1, self->file) != 1 || fflush(self->file) != 0)
        return epca_log_fail(self, error);
    self->size += size;
    return EPCA_OK;
}

epca_status epca_log_read(epca_log *self, uint64_t start, void *bytes, size_t size,
                          epca_error *error) {
    if (size == 0) return EPCA_OK;
    if (start + size > self->size)
        return EPCA_REFUSE(error, "the checkpoint %.400s is damaged: its output is cut short",
                           self->path);
    if (fseeko(self->file, (off_t)start, SEEK_SET) != 0 || fread(bytes, size, 1, self->file) != 1)
        return epca_log_fail(self, error);
    return EPCA_OK;
}
