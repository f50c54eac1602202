/* P(x[0] == x[1]) for Majority on an odd ring, as one would compute it by hand: power iteration on
 * (I + P)/2, applied cell by cell, until a step changes the law by less than 1e-13. It bounds no
 * error.
 *
 * Usage: power ALPHA CELLS */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double chance_of_one[2][2][2];

/* Updates cell k in place. The four planes of `table` keep the old states of the first cell and of
 * the cell before k. The last cell's old state is still there when the first needs it. */
static void update_cell(double *table, int cells, int k) {
    size_t size = (size_t)1 << cells, bit = size >> (k + 1);
    for (int first = 0; first < 2; first++) {
        double *after_zero = table + 2 * first * size, *after_one = after_zero + size;
        size_t run = k + 1 < cells ? bit / 2 : 1;
        for (size_t block = 0; block < size; block += 2 * bit) {
            for (size_t start = block; start < block + bit; start += run) {
                int z = k + 1 < cells ? start > block : first;
                double p00 = chance_of_one[0][0][z], p01 = chance_of_one[0][1][z];
                double p10 = chance_of_one[1][0][z], p11 = chance_of_one[1][1][z];
                for (size_t i = start; i < start + run; i++) {
                    double m00 = after_zero[i], m01 = after_zero[i + bit];
                    double m10 = after_one[i], m11 = after_one[i + bit];
                    after_zero[i] = (1 - p00) * m00 + (1 - p10) * m10;
                    after_zero[i + bit] = p00 * m00 + p10 * m10;
                    after_one[i] = (1 - p01) * m01 + (1 - p11) * m11;
                    after_one[i + bit] = p01 * m01 + p11 * m11;
                }
            }
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    double alpha = atof(argv[1]);
    int cells = atoi(argv[2]);
    for (int word = 0; word < 8; word++) {
        int x = word >> 2, y = word >> 1 & 1, z = word & 1;
        chance_of_one[x][y][z] = alpha * (x + y + z >= 2) + (1 - alpha) * (1 - y);
    }
    size_t size = (size_t)1 << cells;
    double *law = calloc(5 * size, sizeof *law);
    if (!law) return 1;
    double *table = law + size, mean = 0;
    for (size_t i = 0; i < size; i++) law[i] = 1 / (double)size;
    for (double change = 1; change > 1e-13;) {
        memset(table, 0, 4 * size * sizeof *table);
        for (size_t i = 0; i < size; i++) table[(2 * (i >= size / 2) + i % 2) * size + i] = law[i];
        for (int k = 0; k < cells; k++) update_cell(table, cells, k);
        change = 0;
        for (size_t i = 0; i < size; i++) {
            double image = table[i] + table[size + i] + table[2 * size + i] + table[3 * size + i];
            change += fabs(image - law[i]) / 2;
            law[i] = (law[i] + image) / 2;
        }
    }
    for (size_t i = 0; i < size; i++) mean += (i % 2 == i / 2 % 2) * law[i];
    printf("{\"mean\": %.15f}\n", mean);
    free(law);
    return 0;
}
