#include "schedule/checkpoint.h"

#include "base/clock.h"
#include "base/integer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "epca checkpoint\n"

enum { FORMAT_VERSION = 1, BLOCK_BYTES = 1 << 16, LONGEST_HEADING = 256 };

/* A save waits for a fiftieth of the run so far, within these bounds, and for 20 times as long as
 * the last one took. */
#define LEAST_PAUSE 0.05
#define LONGEST_PAUSE 60

typedef struct {
    uint64_t format, stream, seed, remark_bytes, state_bytes, log_bytes;
} heading;

#define HEADING(u) MAGIC "format %" u "\nstream %" u "\nseed %" u "\nbytes %" u " %" u " %" u

/* ---- Reading ---- */

typedef struct {
    const char *path;
    FILE *file;
    heading head;
    uint64_t hash;
    epca_writer states;
} source;

static epca_status refuse(const source *self, const char *cause, epca_error *error) {
    return EPCA_REFUSE(
        error, "the checkpoint %.400s %s; it is left as it was. Give another name to start afresh.",
        self->path, cause);
}

static size_t spell_heading(const heading *head, char text[LONGEST_HEADING]) {
    return (size_t)snprintf(text, LONGEST_HEADING, HEADING(PRIu64) "\n", head->format, head->stream,
                            head->seed, head->remark_bytes, head->state_bytes, head->log_bytes);
}

/* Leaves `file` NULL if there is none. */
static epca_status open_source(source *self, epca_error *error) {
    struct stat facts;
    if (stat(self->path, &facts) != 0 && errno == ENOENT) return EPCA_OK;
    if (stat(self->path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return refuse(self, "is not a plain file", error);
    self->file = fopen(self->path, "rbe");
    if (!self->file)
        return EPCA_REFUSE(error, "cannot read the checkpoint %.400s: %s", self->path,
                           strerror(errno));
    char text[LONGEST_HEADING] = "", expected[LONGEST_HEADING];
    heading *head = &self->head;
    if (fread(text, 1, sizeof text - 1, self->file) == 0 ||
        strncmp(text, MAGIC, strlen(MAGIC)) != 0)
        return refuse(self, "is damaged, or is not a checkpoint of epca", error);
    /* NOLINTNEXTLINE(cert-err34-c): the numbers are spelled again, and compared. */
    int fields = sscanf(text, HEADING(SCNu64), &head->format, &head->stream, &head->seed,
                        &head->remark_bytes, &head->state_bytes, &head->log_bytes);
    if (fields > 0 && head->format > FORMAT_VERSION)
        return refuse(self, "is damaged, or comes from a later version of epca", error);
    size_t length = spell_heading(head, expected);
    epca_uint128 size = (epca_uint128)length + head->remark_bytes + head->state_bytes +
                        head->log_bytes + sizeof self->hash;
    if (fields != 6 || memcmp(text, expected, length) != 0 || size != (uint64_t)facts.st_size ||
        fseeko(self->file, (off_t)length, SEEK_SET) != 0)
        return refuse(self, "is damaged: its size is not the one that it records", error);
    self->hash = epca_hash(0, text, length);
    return EPCA_OK;
}

static epca_status read_part(source *self, uint64_t size, epca_writer *part, epca_error *error) {
    part->count = 0;
    uint8_t *room = epca_put_room(part, size);
    if (!room) return EPCA_NO_MEMORY(error);
    if (fread(room, 1, size, self->file) != size)
        return EPCA_FAIL(error, EPCA_SYSTEM_ERROR, "cannot read the checkpoint %.400s", self->path);
    self->hash = epca_hash(self->hash, room, size);
    return EPCA_OK;
}

static epca_status read_parts(source *self, epca_writer *block, epca_log *log, epca_error *error) {
    EPCA_TRY(read_part(self, self->head.remark_bytes, block, error));
    EPCA_TRY(read_part(self, self->head.state_bytes, &self->states, error));
    while (log->size < self->head.log_bytes) {
        EPCA_TRY(
            read_part(self, EPCA_MIN(self->head.log_bytes - log->size, BLOCK_BYTES), block, error));
        EPCA_TRY(epca_log_append(log, block->items, block->count, error));
    }
    uint64_t recorded;
    if (fread(&recorded, sizeof recorded, 1, self->file) == 1 && recorded == self->hash)
        return EPCA_OK;
    return refuse(self, "is damaged: its checksum is wrong", error);
}

/* A sweep may gain points, but lose none. Those that it had come in the same order, as a rule. */
static epca_experiment *find_owner(const epca_experiments *all, uint64_t identity,
                                   bool *is_restored, size_t *last) {
    for (size_t i = 0; i < all->count; i++, *last = (*last + 1) % all->count) {
        if (is_restored[*last] || all->items[*last]->identity != identity) continue;
        is_restored[*last] = true;
        return all->items[*last];
    }
    return NULL;
}

static epca_status restore_each(const source *self, const epca_experiments *all, bool *is_restored,
                                epca_error *error) {
    size_t last = 0;
    for (epca_reader states = epca_reader_of(&self->states); states.left > 0;) {
        epca_experiment *owner = find_owner(all, epca_get_word(&states), is_restored, &last);
        if (!owner)
            return refuse(self,
                          "is from another job: the command, model, parameters, domain, window, "
                          "method, start, steps or observables differ",
                          error);
        epca_reader state = epca_get_block(&states);
        epca_error cause = {""};
        epca_status status = owner->type->restore(owner, &state, &cause);
        if (state.has_failed) return refuse(self, "is damaged", error);
        if (status == EPCA_BAD_INPUT) return refuse(self, cause.message, error);
        if (status != EPCA_OK) return EPCA_FAIL(error, status, "%s", cause.message);
    }
    for (size_t i = 0; self->head.stream != EPCA_STREAM_VERSION && i < all->count; i++)
        if (!all->items[i]->is_over)
            return refuse(
                self,
                "was made with another version of the random stream, and to go on with this one "
                "would bias it. Its finished results open with the options that made them",
                error);
    return EPCA_OK;
}

static epca_status restore(epca_checkpoint *self, source *from, const epca_experiments *all,
                           epca_error *error) {
    epca_writer block = {0};
    epca_status status = read_parts(from, &block, &self->log, error);
    free(block.items);
    if (status != EPCA_OK) return status;
    if (from->head.seed != self->seed)
        return refuse(from, "is from another job: the seeds differ", error);
    bool *is_restored = EPCA_NEW(bool, all->count);
    status = is_restored ? restore_each(from, all, is_restored, error) : EPCA_NO_MEMORY(error);
    free(is_restored);
    return status;
}

static void close_source(source *self) {
    if (self->file) fclose(self->file);
    free(self->states.items);
}

epca_status epca_checkpoint_seed(const char *path, uint64_t *seed, epca_error *error) {
    source from = {.path = path};
    epca_status status = open_source(&from, error);
    if (status == EPCA_OK && from.file) *seed = from.head.seed;
    close_source(&from);
    return status;
}

epca_status epca_checkpoint_open(epca_checkpoint *self, const epca_job *job,
                                 const epca_experiments *experiments, epca_error *error) {
    *self = (epca_checkpoint){.log.path = job->checkpoint,
                              .target = realpath(job->checkpoint, NULL),
                              .seed = job->seed,
                              .opened = epca_now()};
    if (!self->target) self->target = strdup(job->checkpoint);
    if (!self->target || asprintf(&self->draft, "%s.draft", self->target) < 0) {
        self->draft = NULL;
        return EPCA_NO_MEMORY(error);
    }
    for (size_t i = 0; i < experiments->count; i++) experiments->items[i]->log = &self->log;
    source from = {.path = job->checkpoint};
    epca_status status = open_source(&from, error);
    if (status == EPCA_OK && from.file) status = restore(self, &from, experiments, error);
    self->is_behind = status == EPCA_OK && !from.file;
    close_source(&from);
    return status == EPCA_OK ? epca_checkpoint_save(self, experiments, error) : status;
}

void epca_checkpoint_free(epca_checkpoint *self) {
    if (self->log.file) fclose(self->log.file);
    free(self->target);
    free(self->draft);
}

/* ---- Writing ---- */

typedef struct {
    FILE *file;
    uint64_t hash;
    epca_writer remarks, states, scratch;
} draft;

static void gather(draft *self, const epca_experiments *all) {
    char line[160];
    epca_put_bytes(&self->remarks, line,
                   snprintf(line, sizeof line, "version %s\n", epca_version()));
    for (size_t i = 0; i < all->count; i++) {
        const epca_experiment *each = all->items[i];
        epca_put_bytes(&self->remarks, line,
                       snprintf(line, sizeof line, "point %zu: %s%s\n", i + 1, each->remark,
                                *each->remark ? "" : "not begun"));
        self->scratch.count = 0;
        each->type->save(each, &self->scratch);
        epca_put_word(&self->states, each->identity);
        epca_put_block(&self->states, self->scratch.items, self->scratch.count);
    }
    epca_put_room(&self->scratch, BLOCK_BYTES);
}

static void write_part(draft *self, const void *bytes, size_t size) {
    self->hash = epca_hash(self->hash, bytes, size);
    if (size > 0) fwrite(bytes, size, 1, self->file);
}

static epca_status write_draft(epca_checkpoint *self, draft *new, epca_error *error) {
    char text[LONGEST_HEADING];
    heading head = {FORMAT_VERSION,     EPCA_STREAM_VERSION, self->seed,
                    new->remarks.count, new->states.count,   self->log.size};
    write_part(new, text, spell_heading(&head, text));
    write_part(new, new->remarks.items, new->remarks.count);
    write_part(new, new->states.items, new->states.count);
    for (uint64_t at = 0; at < head.log_bytes && !ferror(new->file); at += BLOCK_BYTES) {
        size_t size = EPCA_MIN(head.log_bytes - at, BLOCK_BYTES);
        EPCA_TRY(epca_log_read(&self->log, at, new->scratch.items, size, error));
        write_part(new, new->scratch.items, size);
    }
    fwrite(&new->hash, sizeof new->hash, 1, new->file);
    if (fflush(new->file) != 0 || ferror(new->file) || fsync(fileno(new->file)) != 0 ||
        rename(self->draft, self->target) != 0)
        return epca_log_fail(&self->log, error);
    return EPCA_OK;
}

/* The draft has a fixed name, so that killed runs leave no litter. Two runs of one job may meet
 * there, and then the second skips this save. */
static epca_status replace(epca_checkpoint *self, draft *new, epca_error *error) {
    int descriptor = open(self->draft, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    new->file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!new->file) return epca_log_fail(&self->log, error);
    struct stat held, named;
    bool is_ours = (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
                   fstat(descriptor, &held) == 0 && stat(self->draft, &named) == 0 &&
                   held.st_ino == named.st_ino;
    epca_status status = EPCA_OK;
    if (is_ours)
        status = ftruncate(descriptor, 0) == 0 ? write_draft(self, new, error)
                                               : epca_log_fail(&self->log, error);
    if (status != EPCA_OK) unlink(self->draft);
    fclose(new->file);
    return status;
}

epca_status epca_checkpoint_save(epca_checkpoint *self, const epca_experiments *experiments,
                                 epca_error *error) {
    if (!self->draft || !self->is_behind) return EPCA_OK;
    self->is_behind = false;
    double start = epca_now();
    draft new = {0};
    gather(&new, experiments);
    bool is_gathered = !new.remarks.has_failed && !new.states.has_failed && !new.scratch.has_failed;
    epca_status status = is_gathered ? replace(self, &new, error) : EPCA_NO_MEMORY(error);
    free(new.remarks.items);
    free(new.states.items);
    free(new.scratch.items);
    double end = epca_now(),
           pause = fmin(fmax((end - self->opened) / 50, LEAST_PAUSE), LONGEST_PAUSE);
    self->due = end + fmax(pause, 20 * (end - start));
    return status;
}
