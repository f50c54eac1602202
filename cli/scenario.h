/* The forward runs that the arguments ask for. */
#ifndef CLI_SCENARIO_H
#define CLI_SCENARIO_H

#include "formats/json.h"
#include "request.h"

/* All but the observables, the frames and a saved start. */
epca_status scenario_read(const arguments *args, epca_scenario *scenario, epca_error *error);

/* If the start is a file, reads it for this point. Free `configurations` even if this fails. */
epca_status scenario_load_start(const request *point, epca_scenario *scenario, epca_error *error);

/* Adds the options that it takes to make the runs again. */
void scenario_record(json_t *record, const request *asked, const epca_scenario *scenario);

#endif
