/* What `check` found, as JSON and as text. */
#ifndef CLI_DIAGNOSIS_H
#define CLI_DIAGNOSIS_H

#include "formats/json.h"

#include <epca.h>

/* Adds members to a result. */
void diagnosis_record(json_t *result, const epca_diagnosis *found, const epca_model *model);

void diagnosis_print_text(const epca_diagnosis *found, const epca_model *model, uint64_t seed);

#endif
