#include "engine/random.h"

#include "base/integer.h"

void epca_philox(const uint64_t key[2], uint64_t counter[4]) {
    for (uint64_t round = 0; round < 10; round++) {
        epca_uint128 first = (epca_uint128)0xd2e7470ee14c6c93 * counter[0];
        epca_uint128 second = (epca_uint128)0xca5a826395121157 * counter[2];
        counter[0] = (uint64_t)(second >> 64) ^ counter[1] ^ (key[0] + round * 0x9e3779b97f4a7c15);
        counter[1] = (uint64_t)second;
        counter[2] = (uint64_t)(first >> 64) ^ counter[3] ^ (key[1] + round * 0xbb67ae8584caa73b);
        counter[3] = (uint64_t)first;
    }
}

void epca_generator_seed(epca_generator *self, const epca_stream *stream) {
    const uint64_t key[] = {stream->seed, stream->purpose};
    for (uint64_t i = 0; i < EPCA_GENERATOR_WIDTH; i++) {
        uint64_t counter[] = {stream->tile * EPCA_GENERATOR_WIDTH + i, stream->step, stream->epoch,
                              stream->first_sample};
        epca_philox(key, counter);
        for (int word = 0; word < 4; word++) self->state[word][i] = counter[word];
    }
}
