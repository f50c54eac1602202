#include "commands/command.h"
#include "formats/samples.h"
#include "progress.h"
#include "record.h"
#include "support/allocate.h"
#include "support/output.h"

#include <stdlib.h>
#include <unistd.h>

/* Small enough to stay in cache between the sampler and the writer. */
enum { CHUNK_BYTES = 256 * 1024 };

typedef struct {
    request asked;
    progress_bar bar;
    epca_sampler *sampler;
    sample_set set;
    const sample_format *format;
    output out;
    void *writer;    /* NULL until there are samples, so that an early failure prints nothing */
    uint8_t *states; /* one chunk */
    json_t *outcome;
} sampling;

static epca_status choose_format(const arguments *args, const sample_format **format,
                                 epca_error *error) {
    const char *path = arguments_text(args, OPTION_OUTPUT);
    if (path) return sample_format_for_path(path, format, error);
    *format = arguments_text(args, OPTION_JSON) ? &json_samples : &text_samples;
    return EPCA_OK;
}

static json_t *make_record(const request *asked, const sample_set *set) {
    json_t *record = json_object();
    record_request(record, asked);
    record_parameters(record, asked);
    sample_set_describe(set, record);
    return record;
}

/* Finds every mistake that can be found without sampling. */
static epca_status prepare(sampling *self, const arguments *args, epca_error *error) {
    request *asked = &self->asked;
    TRY(choose_format(args, &self->format, error));
    TRY(request_read(args, 1, asked, error));
    progress_attach(&self->bar, &asked->job);
    TRY(epca_sampler_new(asked->model, &asked->job, &self->sampler, error));
    self->set = (sample_set){.model = asked->model,
                             .domain = &asked->job.domain,
                             .window = epca_sampler_window(self->sampler),
                             .cells = epca_sampler_cell_count(self->sampler),
                             .count = asked->job.samples};
    self->set.record = make_record(asked, &self->set);
    if (self->format->check) TRY(self->format->check(&self->set, error));
    return output_open(&self->out, arguments_text(args, OPTION_OUTPUT), error);
}

static epca_status stream_samples(sampling *self, epca_error *error) {
    size_t chunk = self->set.cells < CHUNK_BYTES ? CHUNK_BYTES / self->set.cells : 1;
    bool to_terminal = isatty(fileno(self->out.stream));
    self->states = allocate(chunk, self->set.cells);
    for (uint64_t left = self->set.count; left > 0; left -= chunk) {
        if (chunk > left) chunk = (size_t)left;
        TRY(epca_sampler_read(self->sampler, chunk, self->states, error));
        if (to_terminal || chunk == left) progress_finish(&self->bar);
        if (!self->writer) self->writer = self->format->begin(&self->set, self->out.stream);
        self->format->write(self->writer, self->states, chunk);
        TRY(output_flush(&self->out, error));
    }
    return EPCA_OK;
}

static epca_status conclude(sampling *self, const arguments *args, epca_error *error) {
    epca_report report = epca_sampler_report(self->sampler);
    self->outcome = json_object();
    record_report(self->outcome, &self->asked.job, &report);
    if (self->format->end) self->format->end(self->writer, self->outcome);
    TRY(output_commit(&self->out, error));
    if (arguments_text(args, OPTION_JSON) && self->format != &json_samples) {
        json_object_update(self->set.record, self->outcome);
        json_print(stdout, self->set.record);
    }
    if (report.absorbing) note_absorbing(false);
    return EPCA_OK;
}

static epca_status sample(sampling *self, const arguments *args, epca_error *error) {
    TRY(prepare(self, args, error));
    note_defaults(&self->asked);
    epca_status status = stream_samples(self, error);
    progress_finish(&self->bar);
    if (status == EPCA_NO_ANSWER && self->writer && !self->out.target) {
        note("%s", error->message);
        return fail(error, status,
                    "discard the samples already printed: they are the ones that coalesced in "
                    "time, and so are biased");
    }
    return status == EPCA_OK ? conclude(self, args, error) : status;
}

static epca_status run(const arguments *args, epca_error *error) {
    sampling self = {0};
    epca_status status = sample(&self, args, error);
    if (self.writer) self.format->free(self.writer);
    output_close(&self.out);
    free(self.states);
    json_decref(self.outcome);
    json_decref(self.set.record);
    if (self.sampler) epca_sampler_free(self.sampler);
    request_free(&self.asked);
    return status;
}

const command sample_command = {
    .name = "sample",
    .usage = "MODEL [OPTIONS]",
    .summary = "Draw independent exact samples of the invariant measure",
    .details = "MODEL is a model file or a built-in from 'epca models'. Draws one sample unless\n"
               "-n asks for more. -o writes .csv, .npy or .png, and only if the run succeeds.\n",
    .examples = "  epca sample majority --box=-16..16 -n 10\n"
                "  epca sample noisy-xor -p epsilon=0.3 --window 0..63 -n 1e4 -o xor.npy\n"
                "  epca sample parallel-ising -p beta=0.3 --torus 256x256 -o ising.png\n"
                "  epca sample ising -p beta=0.2 --graph friends.txt --pin ann=1 -n 100 -o x.csv\n",
    .option_groups = GROUP_MODEL | GROUP_DOMAIN | GROUP_SAMPLING | GROUP_MACHINE | GROUP_OUTPUT |
                     GROUP_LONG_RUNS | GROUP_HELP,
    .run = run,
};
