#include "schedule/ranks.h"

#include "base/clock.h"
#include "model/identity.h"

typedef enum { GREETING, UNIT, ANSWER, WIND_UP } message_kind;

epca_status epca_ranks_init(epca_ranks *self, const epca_cluster *cluster,
                            const epca_experiments *experiments, epca_error *error) {
    size_t count = cluster && cluster->size > 1 ? cluster->size : 1;
    *self = (epca_ranks){count > 1 ? cluster : NULL, experiments, EPCA_NEW(epca_rank, count),
                         .count = count};
    return self->ranks ? EPCA_OK : EPCA_NO_MEMORY(error);
}

void epca_ranks_free(epca_ranks *self) {
    free(self->ranks);
    free(self->message.items);
}

/* ---- Messages. Each begins with its kind and an experiment's index, or a count of threads. ----
 */

static epca_writer *begin(epca_ranks *self, message_kind kind, uint64_t subject) {
    self->message.count = 0;
    epca_put_word(&self->message, kind);
    epca_put_word(&self->message, subject);
    return &self->message;
}

static epca_status post(epca_ranks *self, unsigned rank, epca_error *error) {
    if (self->message.has_failed) return EPCA_NO_MEMORY(error);
    if (self->cluster->send(self->cluster->context, rank, self->message.items, self->message.count))
        return EPCA_OK;
    return EPCA_FAIL(error, EPCA_SYSTEM_ERROR, "cannot send to rank %u", rank);
}

static bool poll(epca_ranks *self, unsigned *rank, epca_reader *message) {
    const void *bytes = NULL;
    size_t size = 0;
    bool has_come =
        self->cluster && self->cluster->receive(self->cluster->context, rank, &bytes, &size);
    *message = (epca_reader){bytes, size, false};
    return has_come;
}

static epca_experiment *experiment_at(const epca_ranks *self, uint64_t index) {
    return index < self->experiments->count ? self->experiments->items[index] : NULL;
}

static uint64_t signature(const epca_experiment *experiment) {
    uint64_t hash = epca_identify_word(experiment->identity, experiment->job.seed);
    return epca_identify_word(epca_identify_word(hash, experiment->job.max_depth),
                              EPCA_STREAM_VERSION);
}

static epca_status refuse_stranger(epca_error *error) {
    return EPCA_FAIL(
        error, EPCA_SYSTEM_ERROR,
        "the ranks have different jobs; give them all the same version, options and model file");
}

/* ---- Rank 0 ---- */

epca_status epca_ranks_send(epca_ranks *self, unsigned rank, epca_unit *unit, epca_error *error) {
    unit->rank = rank;
    unit->number = ++self->units_sent;
    self->ranks[rank].load++;
    epca_writer *message = begin(self, UNIT, unit->experiment->index);
    epca_put_word(message, signature(unit->experiment));
    epca_put_word(message, unit->number);
    epca_put_real(message, unit->seconds_before);
    epca_put_bytes(message, unit->input.items, unit->input.count);
    return post(self, rank, error);
}

/* NULL if the unit is no longer awaited. */
static epca_unit *read_answer(const epca_experiment *experiment, epca_reader *message) {
    uint64_t number = epca_get_word(message);
    epca_unit *unit = experiment->oldest;
    while (unit && unit->number != number) unit = unit->younger;
    if (!unit || unit->is_done) return NULL;
    unit->ended = epca_now();
    unit->started = unit->ended - epca_get_real(message);
    unit->status = (epca_status)epca_get_word(message);
    epca_error_write(&unit->error, NULL, "%s", epca_get_text(message));
    epca_put_bytes(&unit->output, message->at, message->left);
    if (unit->output.has_failed) unit->status = EPCA_NO_MEMORY(&unit->error);
    return unit;
}

epca_status epca_ranks_collect(epca_ranks *self, epca_unit **unit, epca_error *error) {
    unsigned rank;
    epca_reader message;
    for (*unit = NULL; !*unit && poll(self, &rank, &message);) {
        uint64_t kind = epca_get_word(&message), subject = epca_get_word(&message);
        if (kind == GREETING && !message.has_failed) {
            self->ranks[rank].threads = subject;
            continue;
        }
        if (kind != ANSWER || !experiment_at(self, subject))
            return EPCA_FAIL(error, EPCA_SYSTEM_ERROR, "rank %u has left the job", rank);
        self->ranks[rank].load--;
        *unit = read_answer(experiment_at(self, subject), &message);
    }
    return EPCA_OK;
}

epca_status epca_ranks_wind_up(epca_ranks *self, epca_experiment *experiment, epca_error *error) {
    for (epca_unit *unit = experiment->oldest; unit; unit = unit->younger)
        unit->is_done |= unit->rank > 0;
    begin(self, WIND_UP, experiment->index);
    for (unsigned rank = 1; rank < self->count; rank++)
        if (self->ranks[rank].threads > 0) EPCA_TRY(post(self, rank, error));
    return EPCA_OK;
}

/* ---- The other ranks ---- */

static epca_status obey(epca_ranks *self, epca_workshop *workshop, epca_reader *message,
                        epca_error *error) {
    uint64_t kind = epca_get_word(message);
    epca_experiment *experiment = experiment_at(self, epca_get_word(message));
    if (!experiment) return refuse_stranger(error);
    if (kind == WIND_UP) {
        experiment->is_over = true;
        epca_wind_up(experiment);
        return EPCA_OK;
    }
    if (epca_get_word(message) != signature(experiment)) return refuse_stranger(error);
    epca_unit *unit = epca_workshop_new_unit(workshop, experiment);
    if (!unit) return EPCA_NO_MEMORY(error);
    unit->number = epca_get_word(message);
    unit->seconds_before = epca_get_real(message);
    epca_put_bytes(&unit->input, message->at, message->left);
    if (unit->input.has_failed) return EPCA_NO_MEMORY(error);
    epca_workshop_give(workshop, unit);
    return EPCA_OK;
}

static epca_status answer(epca_ranks *self, epca_workshop *workshop, epca_unit *unit,
                          epca_error *error) {
    epca_experiment *experiment = unit->experiment;
    epca_writer *message = begin(self, ANSWER, experiment->index);
    epca_put_word(message, unit->number);
    epca_put_real(message, unit->ended - unit->started);
    epca_put_word(message, unit->status);
    epca_put_text(message, unit->error.message);
    epca_put_bytes(message, unit->output.items, unit->output.count);
    epca_workshop_retire(workshop, unit);
    if (experiment->is_over) epca_wind_up(experiment);
    return post(self, 0, error);
}

epca_status epca_ranks_serve(epca_ranks *self, epca_workshop *workshop, epca_error *error) {
    begin(self, GREETING, workshop->size);
    EPCA_TRY(post(self, 0, error));
    for (;;) {
        unsigned rank;
        for (epca_reader message; poll(self, &rank, &message);) {
            if (message.left == 0) return EPCA_OK;
            EPCA_TRY(obey(self, workshop, &message, error));
        }
        epca_unit *unit;
        EPCA_TRY(epca_workshop_collect(workshop, EPCA_POLL_SECONDS, &unit, error));
        if (unit) EPCA_TRY(answer(self, workshop, unit, error));
    }
}
