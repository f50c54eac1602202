/* Yardstick: envelope coupling from the past for Majority(alpha) on the box -n..n with fair
 * boundary cells, as a careful C programmer would first write it: one cell at a time, a table
 * of thresholds, a counter-based generator and doubling depths. Estimates P(x[0] == x[1]).
 *
 *   cc -O3 -march=native textbook.c -o textbook && ./textbook ALPHA N SAMPLES
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CAN_0 = 1, CAN_1 = 2, UNKNOWN = 3 };

/* Indexed by three envelope letters: the cell can be 0 if r < highest, and 1 if r >= lowest. */
static uint64_t lowest[64], highest[64];

static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static uint64_t uniform63(uint64_t key, uint64_t cell) {
    return mix(key + cell * 0x9e3779b97f4a7c15) >> 1;
}

static void tabulate(double alpha) {
    const uint64_t one = 1ull << 63, weight = (uint64_t)(alpha * 0x1p63);
    for (int letters = 0; letters < 64; letters++) {
        lowest[letters] = one;
        for (int word = 0; word < 8; word++) {
            int x = word >> 2, y = word >> 1 & 1, z = word & 1;
            if (!(letters >> (4 + x) & letters >> (2 + y) & letters >> z & 1)) continue;
            uint64_t zero = (x + y + z < 2 ? weight : 0) + (y ? one - weight : 0);
            if (zero < lowest[letters]) lowest[letters] = zero;
            if (zero > highest[letters]) highest[letters] = zero;
        }
    }
}

static void run(uint8_t *row, int cells, uint64_t sample, uint64_t depth) {
    memset(row, UNKNOWN, (size_t)cells);
    for (uint64_t t = depth; t > 0; t--) {
        uint64_t key = mix(mix(sample) + t);
        int letters = row[0] << 2 | row[1];
        for (int i = 1; i < cells - 1; i++) {
            letters = (letters << 2 | row[i + 1]) & 63;
            uint64_t r = uniform63(key, (uint64_t)i);
            row[i] = (uint8_t)((r < highest[letters]) | (r >= lowest[letters]) << 1);
        }
        row[0] = uniform63(key, 0) & 1 ? CAN_1 : CAN_0;
        row[cells - 1] = uniform63(key, (uint64_t)cells) & 1 ? CAN_1 : CAN_0;
    }
}

int main(int argc, char **argv) {
    if (argc != 4) return fputs("usage: textbook ALPHA N SAMPLES\n", stderr), 2;
    int n = atoi(argv[2]), samples = atoi(argv[3]), cells = 2 * n + 3, equal = 0;
    uint8_t *row = malloc((size_t)cells), *centre = row + n + 1;
    double updates = 0;
    tabulate(atof(argv[1]));
    for (int sample = 0; sample < samples; sample++) {
        for (uint64_t depth = 1;; depth *= 2) {
            run(row, cells, (uint64_t)sample + 1, depth);
            updates += (double)depth * cells;
            if (centre[0] != UNKNOWN && centre[1] != UNKNOWN) break;
        }
        equal += centre[0] == centre[1];
    }
    double seconds = (double)clock() / CLOCKS_PER_SEC;
    printf("{\"mean\": %.6f, \"samples_per_s\": %.5g, \"updates_per_s\": %.4g}\n",
           (double)equal / samples, samples / seconds, updates / seconds);
    free(row);
    return 0;
}
