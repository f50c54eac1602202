/* The public reader of samples. */
#include "engine/readout.h"
#include "sampler/pipeline.h"

struct epca_sampler {
    epca_problem problem;
    epca_pipeline *pipeline;
    const epca_chunk *chunk;
    size_t used;     /* of the chunk's samples */
    uint64_t unread; /* of the job's */
};

epca_status epca_sampler_new(const epca_model *model, const epca_job *job, epca_sampler **sampler,
                             epca_error *error) {
    *sampler = NULL;
    epca_sampler *self = EPCA_NEW(epca_sampler, 1);
    if (!self) return EPCA_NO_MEMORY(error);
    self->unread = job->samples;
    epca_status status = epca_problem_init(&self->problem, model, job, error);
    if (status == EPCA_OK) status = epca_problem_want_bounds(&self->problem, error);
    if (status == EPCA_OK) self->pipeline = epca_pipeline_new(&self->problem, (epca_digester){0});
    if (status == EPCA_OK && !self->pipeline) status = EPCA_NO_MEMORY(error);
    if (status == EPCA_OK)
        *sampler = self;
    else
        epca_sampler_free(self);
    return status;
}

void epca_sampler_free(epca_sampler *self) {
    if (!self) return;
    epca_pipeline_free(self->pipeline);
    epca_problem_free(&self->problem);
    free(self);
}

epca_region epca_sampler_window(const epca_sampler *self) {
    return epca_bounds_to_region(&self->problem.bounds, self->problem.system.dimension);
}

size_t epca_sampler_cell_count(const epca_sampler *self) {
    return self->problem.window.cell_count;
}

epca_report epca_sampler_report(const epca_sampler *self) {
    return epca_pipeline_report(self->pipeline);
}

/* Drops the padding. A small sample is copied a word at a time, wherever the overhang fits. */
static void pack(uint8_t *to, const uint8_t *from, size_t count, size_t cells, size_t stride) {
    size_t i = 0;
    for (; stride <= 64 && i * cells + stride <= count * cells; i++)
        for (size_t at = 0; at < stride; at += 8)
            epca_store_word(to + i * cells + at, epca_load_word(from + i * stride + at));
    for (; i < count; i++) memcpy(to + i * cells, from + i * stride, cells);
}

epca_status epca_sampler_read(epca_sampler *self, size_t count, uint8_t *states,
                              epca_error *error) {
    if (count > self->unread)
        return EPCA_REFUSE(error, "the job has fewer samples left than were asked for");
    size_t cells = self->problem.window.cell_count,
           stride = epca_sample_stride(&self->problem.window);
    while (count > 0) {
        if (self->chunk && self->chunk->status) {
            if (error) *error = self->chunk->error;
            return self->chunk->status;
        }
        if (!self->chunk || self->used == self->chunk->count) {
            self->used = 0;
            EPCA_TRY(epca_pipeline_next(self->pipeline, &self->chunk, error));
            continue;
        }
        size_t taken = EPCA_MIN(count, self->chunk->count - self->used);
        pack(states, self->chunk->samples + self->used * stride, taken, cells, stride);
        states += taken * cells;
        self->used += taken;
        self->unread -= taken;
        count -= taken;
    }
    return EPCA_OK;
}
