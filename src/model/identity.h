/* What makes two jobs the same, so that one may go on from the other's checkpoint. */
#ifndef EPCA_MODEL_IDENTITY_H
#define EPCA_MODEL_IDENTITY_H

#include "epca.h"

/* A hash of the model with its parameters, and of the job's domain, window and method. It ignores
 * comments, layout and the file's name. Checkpoints depend on it, so whatever is added must leave
 * the hashes of earlier jobs as they were. */
uint64_t epca_identify(const epca_model *model, const epca_job *job);

uint64_t epca_identify_word(uint64_t hash, uint64_t word);

/* NULL is the empty text. */
uint64_t epca_identify_text(uint64_t hash, const char *text);

#endif
