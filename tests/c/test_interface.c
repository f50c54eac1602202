/* What only a C program can ask of the public header. */
#include "support.h"

#include <pthread.h>

enum { SAMPLES = 100000, CELLS = 9 };

static const epca_job BOX_JOB = {
    .domain = {EPCA_BOX, {1, {-4}, {4}}, NULL}, .samples = SAMPLES, .seed = 7};

typedef struct {
    const epca_model *model;
    unsigned threads;
    size_t piece;
    uint8_t *states;
    epca_status status;
} reading;

static void *read_in_pieces(void *argument) {
    reading *self = argument;
    epca_job job = BOX_JOB;
    job.threads = self->threads;
    epca_sampler *sampler;
    self->status = epca_sampler_new(self->model, &job, &sampler, NULL);
    for (size_t done = 0; done < SAMPLES && !self->status; done += self->piece)
        self->status = epca_sampler_read(sampler, EPCA_MIN(self->piece, SAMPLES - done),
                                         self->states + done * CELLS, NULL);
    epca_sampler_free(sampler);
    return NULL;
}

static int load_majority(void **model) {
    return (int)epca_model_load("majority", (epca_model **)model, NULL);
}

static int free_model(void **model) {
    epca_model_free(*model);
    return 0;
}

static void threads_share_a_model_and_pieces_do_not_matter(void **model) {
    reading readings[] = {
        {*model, 1, SAMPLES, NULL, 0}, {*model, 3, 1, NULL, 0}, {*model, 2, 33333, NULL, 0}};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        readings[i].states = malloc((size_t)SAMPLES * CELLS);
        assert_int_equal(pthread_create(&threads[i], NULL, read_in_pieces, &readings[i]), 0);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(readings[i].status, EPCA_OK);
        assert_memory_equal(readings[i].states, readings[0].states, (size_t)SAMPLES * CELLS);
    }
    for (int i = 0; i < 3; i++) free(readings[i].states);
}

static void a_sampler_can_be_left_unfinished_but_not_overdrawn(void **model) {
    epca_job job = BOX_JOB;
    job.samples = 1000000000, job.threads = 2;
    epca_sampler *sampler;
    uint8_t states[CELLS];
    assert_int_equal(epca_sampler_new(*model, &job, &sampler, NULL), EPCA_OK);
    assert_int_equal(epca_sampler_read(sampler, 1, states, NULL), EPCA_OK);
    assert_int_equal(epca_sampler_read(sampler, job.samples, states, NULL), EPCA_BAD_INPUT);
    epca_sampler_free(sampler);
}

static bool stop_on_this_thread(const epca_progress *progress, void *caller) {
    assert_true(pthread_equal(pthread_self(), *(pthread_t *)caller));
    assert_true(progress->finished < progress->wanted);
    return false;
}

static void the_callback_stops_an_endless_job(void **model) {
    pthread_t caller = pthread_self();
    for (unsigned threads = 1; threads <= 2; threads++) {
        epca_job job = BOX_JOB;
        job.samples = (uint64_t)1 << 50, job.threads = threads;
        job.progress = stop_on_this_thread, job.context = &caller;
        epca_interval interval;
        epca_report report;
        assert_int_equal(epca_estimate(*model, &job,
                                       &(epca_question){(const char *[]){"x[0]"}, .count = 1},
                                       &interval, &report, NULL),
                         EPCA_INTERRUPTED);
    }
}

static bool stop_a_named_task(const epca_progress *progress, void *unused) {
    (void)unused;
    assert_non_null(progress->task);
    return false;
}

static void the_callback_stops_a_solver(void **model) {
    epca_job job = {.domain = {EPCA_TORUS, {1, {0}, {20}}, NULL}, .progress = stop_a_named_task};
    epca_solution *solution;
    assert_int_equal(epca_solve(*model, &job, EPCA_SOLVER_AUTO, NULL, 0, &solution, NULL),
                     EPCA_INTERRUPTED);
    assert_null(solution);
}

static void a_failure_lasts(void **model) {
    epca_job job = BOX_JOB;
    job.max_depth = 2;
    epca_sampler *sampler;
    uint8_t states[CELLS];
    assert_int_equal(epca_sampler_new(*model, &job, &sampler, NULL), EPCA_OK);
    for (int i = 0; i < 2; i++) {
        epca_error error = {""};
        assert_int_equal(epca_sampler_read(sampler, 1, states, &error), EPCA_NO_ANSWER);
        assert_non_null(strstr(error.message, "limit of 2 steps"));
    }
    epca_sampler_free(sampler);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_model_and_pieces_do_not_matter),
        cmocka_unit_test(a_sampler_can_be_left_unfinished_but_not_overdrawn),
        cmocka_unit_test(the_callback_stops_an_endless_job),
        cmocka_unit_test(the_callback_stops_a_solver),
        cmocka_unit_test(a_failure_lasts),
    };
    return cmocka_run_group_tests(tests, load_majority, free_model);
}
