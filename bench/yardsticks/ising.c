/* Yardstick: Propp and Wilson's monotone sampler for the Ising model on a square torus, in
 * scalar C: heat-bath sweeps of a top and a bottom configuration, stored randomness, doubling
 * depths. Estimates the mean product of neighbouring spins.
 *
 *   cc -O3 -march=native ising.c -o ising -lm && ./ising BETA SIDE SAMPLES
 *
 * SIDE is a power of two and BETA lies below the critical 0.44.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FIRST_DEPTH = 32 };

static uint64_t next(void) {
    static uint64_t state;
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* A spin turns up when at least needed[cell] of its neighbours are up. */
static void sweep(uint8_t *up, int side, const uint8_t *needed) {
    for (int y = 0, wrap = side - 1; y < side; y++) {
        uint8_t *row = up + y * side, *north = up + ((y - 1) & wrap) * side,
                *south = up + ((y + 1) & wrap) * side;
        for (int x = 0; x < side; x++)
            row[x] = north[x] + south[x] + row[(x - 1) & wrap] + row[(x + 1) & wrap] >=
                     needed[y * side + x];
    }
}

int main(int argc, char **argv) {
    if (argc != 4) return fputs("usage: ising BETA SIDE SAMPLES\n", stderr), 2;
    int side = atoi(argv[2]), samples = atoi(argv[3]);
    size_t cells = (size_t)side * (size_t)side;
    uint64_t threshold[5];
    for (int k = 0; k < 5; k++)
        threshold[k] = (uint64_t)(0x1p64 / (1 + exp(-2 * atof(argv[1]) * (2 * k - 4))));
    uint8_t *top = malloc(cells), *bottom = malloc(cells), *past = NULL;
    double agreements = 0;
    for (int sample = 0; sample < samples; sample++) {
        for (size_t depth = FIRST_DEPTH, drawn = 0;; depth *= 2) {
            past = realloc(past, depth * cells);
            for (; drawn < depth * cells; drawn++) {
                uint64_t r = next();
                past[drawn] =
                    (uint8_t)((r >= threshold[0]) + (r >= threshold[1]) + (r >= threshold[2]) +
                              (r >= threshold[3]) + (r >= threshold[4]));
            }
            memset(top, 1, cells), memset(bottom, 0, cells);
            for (size_t t = depth; t-- > 0;)
                sweep(top, side, past + t * cells), sweep(bottom, side, past + t * cells);
            if (memcmp(top, bottom, cells) == 0) break;
        }
        for (size_t i = 0; i < cells; i++)
            agreements += top[i] == top[(i + (size_t)side) & (cells - 1)];
    }
    printf("{\"mean\": %.6f, \"samples_per_s\": %.5g}\n",
           2 * agreements / samples / (double)cells - 1,
           samples / ((double)clock() / CLOCKS_PER_SEC));
    free(top), free(bottom), free(past);
    return 0;
}
