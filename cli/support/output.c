#include "support/output.h"

#include "support/allocate.h"
#include "support/interrupt.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Global so that it is removed even if the command dies for want of memory. */
static char *temporary_path;

static void forget_temporary(void) {
    free(temporary_path);
    temporary_path = NULL;
}

static void remove_temporary(void) {
    if (temporary_path) unlink(temporary_path);
    forget_temporary();
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool path_is_special(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

/* The path of `name` in the folder that holds `path`. */
static char *sibling_path(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    int folder_length = slash && *name != '/' ? (int)(slash - path) + 1 : 0;
    return allocate_text("%.*s%s", folder_length, path, name);
}

/* Unlike realpath, this reaches the target of a link even if the target does not exist yet. */
static char *follow_links(const char *path) {
    enum { MOST_LINKS = 40 };
    char *target = allocate_text("%s", path);
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0) break;
        char *next = sibling_path(target, link);
        free(target);
        target = next;
    }
    return target;
}

static epca_status fail_to_write(const output *self, epca_error *error) {
    return fail(error, EPCA_SYSTEM_ERROR, "cannot write %s: %s", self->name, strerror(errno));
}

/* A path that cannot work is the user's to mend; any other failure is the machine's. */
static epca_status fail_to_open(const output *self, epca_error *error) {
    switch (errno) {
    case ENOENT:
        return fail(error, EPCA_BAD_INPUT, "cannot write %s: its folder does not exist",
                    self->name);
    case EACCES:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
    case EPERM:
    case EROFS: fail_to_write(self, error); return EPCA_BAD_INPUT;
    default: return fail_to_write(self, error);
    }
}

static mode_t new_file_permissions(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static epca_status open_temporary(output *self, mode_t permissions, epca_error *error) {
    interrupt_defer();
    atexit(remove_temporary);
    self->target = follow_links(self->name);
    temporary_path = sibling_path(self->target, ".epca-XXXXXX");
    int descriptor = mkstemp(temporary_path);
    if (descriptor < 0) {
        epca_status status = fail_to_open(self, error);
        forget_temporary();
        return status;
    }
    /* Some file systems have no permissions, which is no reason to stop. */
    (void)fchmod(descriptor, permissions);
    self->stream = fdopen(descriptor, "wb");
    if (!self->stream) die("out of memory");
    return EPCA_OK;
}

static bool discards_all;

void output_discard_all(void) {
    discards_all = true;
    if (!freopen("/dev/null", "w", stdout)) die("cannot open /dev/null");
}

epca_status output_open(output *self, const char *path, epca_error *error) {
    if (discards_all) path = NULL;
    if (!path) {
        *self = (output){.stream = stdout, .name = "to standard output"};
        return EPCA_OK;
    }
    *self = (output){.name = path};
    struct stat existing;
    if (stat(path, &existing) != 0) {
        if (errno != ENOENT) return fail_to_open(self, error);
        return open_temporary(self, new_file_permissions(), error);
    }
    if (S_ISREG(existing.st_mode)) {
        /* Renaming would get round a file's protection against writing. */
        if (access(path, W_OK) != 0) return fail_to_open(self, error);
        return open_temporary(self, existing.st_mode & 0777, error);
    }
    self->stream = fopen(path, "wb");
    return self->stream ? EPCA_OK : fail_to_open(self, error);
}

epca_status output_flush(const output *self, epca_error *error) {
    if (interrupt_pending()) return fail(error, EPCA_INTERRUPTED, "interrupted");
    if (fflush(self->stream) != 0 || ferror(self->stream)) return fail_to_write(self, error);
    return EPCA_OK;
}

epca_status flush_standard_output(epca_error *error) {
    output standard;
    TRY(output_open(&standard, NULL, error));
    return output_flush(&standard, error);
}

static bool close_stream(output *self) {
    FILE *stream = self->stream;
    self->stream = NULL;
    return !stream || stream == stdout || fclose(stream) == 0;
}

epca_status output_commit(output *self, epca_error *error) {
    TRY(output_flush(self, error));
    if (!close_stream(self)) return fail_to_write(self, error);
    if (!self->target) return EPCA_OK;
    if (rename(temporary_path, self->target) != 0) return fail_to_write(self, error);
    forget_temporary();
    return EPCA_OK;
}

void output_close(output *self) {
    close_stream(self);
    if (self->target) remove_temporary();
    free(self->target);
    self->target = NULL;
}
