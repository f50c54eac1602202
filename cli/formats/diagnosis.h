/* What `check` found, as JSON and as text. */
#ifndef CLI_DIAGNOSIS_H
#define CLI_DIAGNOSIS_H

#include "formats/json.h"

#include <epca.h>

json_t *diagnosis_record(const epca_diagnosis *found, const epca_model *model);

/* The reasons of a single result, or a table of a sweep's verdicts. */
void diagnosis_print_text(json_t *document);

#endif
