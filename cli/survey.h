/* The points of a sweep, or the single point of a plain job, from the arguments to the results. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include "formats/json.h"
#include "progress.h"
#include "request.h"
#include "support/message.h"
#include "support/output.h"

typedef struct survey survey;

typedef struct {
    survey *survey;
    request asked;
    bool has_regions; /* whether its domain and window could be read */
    epca_status status;
    epca_error error;
    void *own;  /* the command's, from malloc */
    char *rows; /* of a calculation, as JSON */
} survey_point;

/* Does a point's work with this job, on any thread, and appends its rows of results. */
typedef epca_status survey_calculation(const survey_point *point, const epca_job *job, json_t *rows,
                                       epca_error *error);

struct survey {
    request asked;
    survey_point *points;
    size_t count;
    void *context; /* the command's */
    survey_calculation *calculation;
    char *label;
    progress_bar bar;
    epca_study *study;
    bool leaves_output; /* -o is the command's to write */
    output file;        /* unopened without -o */
    json_t *document;
};

/* Free `self` even if this fails. */
epca_status survey_read(survey *self, const arguments *args, uint64_t default_samples,
                        epca_error *error);
void survey_free(survey *self);

bool survey_is_sweep(const survey *self);

/* Has `add` put each point in the study, and runs that. A point's failure comes back from here only
 * if there is nothing to show. */
epca_status survey_run(survey *self, epca_status (*add)(survey_point *, epca_error *),
                       epca_error *error);

/* Runs a calculation at each point. It takes `label`, which lists for a checkpoint whatever bears
 * on the results, besides the request. */
epca_status survey_calculate(survey *self, json_t *label, survey_calculation *calculation,
                             epca_error *error);

/* Appends a point's rows of results, without the parameters. It is called for failed points too. */
typedef void survey_rows(const survey_point *point, json_t *rows);

/* The rows that a calculation made, if it did. */
survey_rows survey_calculated_rows;

/* Makes `document` of a record, which it takes, and of every point's rows. */
void survey_gather(survey *self, json_t *record, survey_rows *add_rows);

/* Prints the document, writes its CSV and its figure, and returns the worst of the points'
 * statuses. */
epca_status survey_finish(survey *self, void (*print_text)(json_t *document), epca_error *error);

#endif
