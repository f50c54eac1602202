/* Yardstick: the job of textbook.c as a specialist would hand-code it for this one rule.
 * Multi-spin coding with 512 samples to a vector, the envelope as Boolean formulas, exact
 * bit-serial Bernoulli masks from a vector xoshiro256++, and doubling depths.
 *
 *   cc -O3 -march=native multispin.c -o multispin && ./multispin ALPHA N SAMPLES
 *
 * ALPHA lies in (0, 1/2); SAMPLES is rounded up to a multiple of 512.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WORDS = 8, LANES = 64 * WORDS, EAGER_DIGITS = 11 };
typedef uint64_t lanes __attribute__((vector_size(8 * WORDS)));
typedef struct {
    lanes can0, can1;
} letter;
typedef struct {
    lanes a, b, c, d;
} generator;

static inline lanes mix(lanes z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline generator seeded(uint64_t batch, uint64_t t) {
    const uint64_t step = 0x9e3779b97f4a7c15;
    lanes key = mix(mix((lanes){1, 2, 3, 4, 5, 6, 7, 8} + batch * WORDS) + t);
    return (generator){mix(key + step), mix(key + 2 * step), mix(key + 3 * step),
                       mix(key + 4 * step)};
}

static inline lanes next(generator *g) {
    lanes sum = g->a + g->d, result = (sum << 23 | sum >> 41) + g->a, shifted = g->b << 17;
    g->c ^= g->a, g->d ^= g->b, g->b ^= g->c, g->a ^= g->d, g->c ^= shifted;
    g->d = g->d << 45 | g->d >> 19;
    return result;
}

static inline int any(lanes v) {
    return (v[0] | v[1] | v[2] | v[3] | v[4] | v[5] | v[6] | v[7]) != 0;
}

/* Compares 512 uniforms with the threshold, digit by digit, until every lane is decided. */
static inline lanes bernoulli(generator *g, const lanes *digits) {
    lanes below = {0}, tied = ~below;
    int j = 0;
#pragma GCC unroll 11
    for (; j < EAGER_DIGITS; j++) {
        lanes r = next(g);
        below |= tied & digits[j] & r, tied &= ~r;
    }
    for (; j < 64 && any(tied); j++) {
        lanes r = next(g);
        below |= tied & digits[j] & r, tied &= ~r;
    }
    return below;
}

static inline letter fair(generator *g) {
    lanes r = next(g);
    return (letter){r, ~r};
}

/* With probability 2 alpha a fair coin picks "0 unless 101" or "1 unless 010"; else the cell flips.
 */
static void run(letter *row, int cells, const lanes *digits, uint64_t batch, uint64_t depth) {
    for (int i = 0; i < cells; i++) row[i] = (letter){~(lanes){0}, ~(lanes){0}};
    for (uint64_t t = depth; t > 0; t--) {
        generator g = seeded(batch, t);
        letter x = row[0];
        for (int i = 1; i < cells - 1; i++) {
            letter y = row[i], z = row[i + 1];
            lanes coin = next(&g), forced = bernoulli(&g, digits);
            lanes can0 = (coin & (x.can0 | y.can1 | z.can0)) | (x.can0 & y.can1 & z.can0);
            lanes can1 = (~coin & (x.can1 | y.can0 | z.can1)) | (x.can1 & y.can0 & z.can1);
            row[i] = (letter){(forced & can0) | (~forced & y.can1),
                              (forced & can1) | (~forced & y.can0)};
            x = y;
        }
        row[0] = fair(&g), row[cells - 1] = fair(&g);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) return fputs("usage: multispin ALPHA N SAMPLES\n", stderr), 2;
    int n = atoi(argv[2]), batches = (atoi(argv[3]) + LANES - 1) / LANES, cells = 2 * n + 3;
    uint64_t threshold = (uint64_t)(2 * atof(argv[1]) * 0x1p64);
    lanes digits[64];
    for (int j = 0; j < 64; j++) digits[j] = (lanes){0} - (threshold >> (63 - j) & 1);
    letter *row = aligned_alloc(sizeof(lanes), sizeof(letter) * (size_t)cells),
           *centre = row + n + 1;
    double updates = 0, equal = 0, samples = (double)batches * LANES;
    for (int batch = 0; batch < batches; batch++) {
        for (uint64_t depth = 1;; depth *= 2) {
            run(row, cells, digits, (uint64_t)batch, depth);
            updates += (double)depth * cells * LANES;
            if (!any((centre[0].can0 & centre[0].can1) | (centre[1].can0 & centre[1].can1))) break;
        }
        for (int w = 0; w < WORDS; w++)
            equal += __builtin_popcountll(~(centre[0].can1[w] ^ centre[1].can1[w]));
    }
    double seconds = (double)clock() / CLOCKS_PER_SEC;
    printf("{\"mean\": %.6f, \"samples_per_s\": %.5g, \"updates_per_s\": %.4g}\n", equal / samples,
           samples / seconds, updates / seconds);
    free(row);
    return 0;
}
