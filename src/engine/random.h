/* The random field. Philox4x64-10 (Salmon, Moraes, Dror and Shaw) turns the name of a stream into
 * the states of 16 xoshiro256++ generators (Blackman and Vigna), whose words are interleaved. The
 * past is never stored: it is replayed from its name. */
#ifndef EPCA_ENGINE_RANDOM_H
#define EPCA_ENGINE_RANDOM_H

#include <stdint.h>

enum { EPCA_GENERATOR_WIDTH = 16 };

/* Different purposes never share randomness, so a pilot run cannot bias a sample. */
typedef enum {
    EPCA_FOR_SAMPLES,
    EPCA_FOR_CONE_PILOT,
    EPCA_FOR_DOMAIN_PILOT,
    EPCA_FOR_CHECKS,
    EPCA_FOR_STARTS,
    EPCA_FOR_RUNS,
    EPCA_FOR_FOLLOWING
} epca_purpose;

typedef struct {
    uint64_t seed;
    epca_purpose purpose;
    uint64_t first_sample, epoch, step, tile;
} epca_stream;

typedef struct {
    uint64_t state[4][EPCA_GENERATOR_WIDTH];
} epca_generator;

void epca_philox(const uint64_t key[2], uint64_t counter[4]);

void epca_generator_seed(epca_generator *self, const epca_stream *stream);

#endif
