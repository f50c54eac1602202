/* The public reader of samples. They wait in the latest chunk or, with a checkpoint, in its log. */
#include "engine/readout.h"
#include "model/identity.h"
#include "sampler/drawing.h"

struct epca_sampler {
    epca_drawing drawing;
    epca_study *study; /* which owns the sampler */
    epca_region window;
    epca_writer chunk;
    epca_reader waiting; /* in the chunk */
    uint64_t read_count;
};

/* Drops the padding. A small sample moves a word at a time, since the overhang does no harm. */
static epca_status pack(epca_drawing *drawing, epca_unit *unit, const epca_chunk *chunk) {
    size_t cells = drawing->problem.window.cell_count,
           stride = epca_sample_stride(&drawing->problem.window);
    uint8_t *samples = chunk->samples;
    for (size_t i = 1; i < chunk->delivered && cells < stride; i++) {
        for (size_t at = 0; stride <= 64 && at < stride; at += 8)
            epca_store_word(samples + i * cells + at, epca_load_word(samples + i * stride + at));
        if (stride > 64) memmove(samples + i * cells, samples + i * stride, cells);
    }
    unit->output.count += chunk->delivered * cells;
    return EPCA_OK;
}

static epca_status keep(epca_drawing *drawing, epca_unit *unit, epca_reader *samples,
                        epca_error *error) {
    epca_sampler *self = (epca_sampler *)drawing;
    epca_log *log = drawing->base.log;
    if (unit->status != EPCA_OK) return EPCA_OK;
    if (log) {
        log->size = drawing->now.handed * drawing->problem.window.cell_count - samples->left;
        return epca_log_append(log, samples->at, samples->left, error);
    }
    epca_writer spare = self->chunk;
    self->chunk = unit->output;
    unit->output = spare;
    self->waiting = *samples;
    return EPCA_OK;
}

static void free_sampler(epca_experiment *base) {
    epca_sampler *self = (epca_sampler *)base;
    epca_problem_free(&self->drawing.problem);
    epca_drawing_free(&self->drawing);
    free(self->chunk.items);
    free(self);
}

static const epca_experiment_type SAMPLING = {EPCA_DRAWING_METHODS, .free = free_sampler};
static const epca_drawing_use KEEPING = {.digest = pack, .fold = keep, .stops_at_failure = true};

epca_status epca_sampler_new(const epca_model *model, const epca_job *job, epca_sampler **sampler,
                             epca_error *error) {
    *sampler = NULL;
    epca_sampler *self = EPCA_NEW(epca_sampler, 1);
    if (!self) return EPCA_NO_MEMORY(error);
    epca_drawing *drawing = &self->drawing;
    epca_study *study = NULL;
    epca_drawing_init(drawing, &SAMPLING, &KEEPING, job,
                      epca_identify_text(epca_identify(model, job), "sample"));
    epca_status status = epca_problem_init(&drawing->problem, model, job, error);
    if (status == EPCA_OK) status = epca_problem_want_bounds(&drawing->problem, error);
    if (status == EPCA_OK) status = epca_study_new(job, &study, error);
    self->study = study;
    self->window =
        epca_bounds_to_region(&drawing->problem.bounds, drawing->problem.system.dimension);
    if (status == EPCA_OK)
        status = epca_study_add(study, &drawing->base, error);
    else
        free_sampler(&drawing->base);
    if (status == EPCA_OK)
        *sampler = self;
    else
        epca_study_free(study);
    return status;
}

void epca_sampler_free(epca_sampler *self) {
    if (self) epca_study_free(self->study);
}

epca_region epca_sampler_window(const epca_sampler *self) {
    return self->window;
}

size_t epca_sampler_cell_count(const epca_sampler *self) {
    return self->drawing.problem.window.cell_count;
}

epca_report epca_sampler_report(const epca_sampler *self) {
    return epca_drawing_report(&self->drawing);
}

epca_status epca_sampler_read(epca_sampler *self, size_t count, uint8_t *states,
                              epca_error *error) {
    const epca_drawing *drawing = &self->drawing;
    if (count > drawing->base.wanted - self->read_count)
        return EPCA_REFUSE(error, "the job has fewer samples left than were asked for");
    size_t cells = drawing->problem.window.cell_count;
    bool is_over = false;
    while (count > 0) {
        uint64_t drawn = drawing->is_plan_sure ? drawing->without_failure.handed : 0;
        size_t taken = EPCA_MIN(count, drawn - self->read_count);
        if (taken == 0) {
            EPCA_TRY(epca_study_outcome(self->study, 0, error));
            EPCA_TRY(epca_study_advance(self->study, &is_over, error));
        } else if (drawing->base.log) {
            EPCA_TRY(epca_log_read(drawing->base.log, self->read_count * cells, states,
                                   taken * cells, error));
        } else {
            memcpy(states, epca_get_bytes(&self->waiting, taken * cells), taken * cells);
        }
        states += taken * cells;
        self->read_count += taken;
        count -= taken;
    }
    return self->read_count == drawing->base.wanted ? epca_study_run(self->study, error) : EPCA_OK;
}
