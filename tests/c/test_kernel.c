/* Every instruction set against known answers and plain loops. */
#include "support.h"

enum { LINES = 7, BYTES = LINES * EPCA_LINE_BYTES };

static void randomize(uint64_t *state, uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)random_word(state);
}

/* NumPy's Philox gives the same. */
TEST(philox_gives_its_known_answers) {
    uint64_t zeros[4] = {0};
    epca_philox((uint64_t[]){0, 0}, zeros);
    const uint64_t of_zeros[] = {0x16554d9eca36314c, 0xdb20fe9d672d0fdc, 0xd7e772cee186176b,
                                 0x7e68b68aec7ba23b};
    assert_memory_equal(zeros, of_zeros, sizeof zeros);
    uint64_t pi[] = {0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0,
                     0x082efa98ec4e6c89};
    epca_philox((uint64_t[]){0x452821e638d01377, 0xbe5466cf34e90c6c}, pi);
    const uint64_t of_pi[] = {0xa528f45403e61d95, 0x38c72dbd566e9788, 0xa5a1610e72fd18b5,
                              0x57bd43b5e52b7fe6};
    assert_memory_equal(pi, of_pi, sizeof pi);
}

TEST(each_generator_is_xoshiro256_plus_plus) {
    const uint64_t from_1_2_3_4[] = {41943041, 58720359, 3588806011781223, 3591011842654386,
                                     9228616714210784205U};
    for (int k = 0; k < KERNEL_COUNT; k++) {
        for (int which = 0; which < EPCA_GENERATOR_WIDTH; which++) {
            epca_generator generator;
            epca_generator_seed(&generator, &(epca_stream){0});
            for (int word = 0; word < 4; word++) generator.state[word][which] = word + 1;
            uint64_t words[5][EPCA_GENERATOR_WIDTH];
            kernel_at(k)->generate(&generator, (uint8_t *)words, 4);
            kernel_at(k)->generate(&generator, (uint8_t *)words[2], 5);
            for (int i = 0; i < 5; i++) assert_int_equal(words[i][which], from_1_2_3_4[i]);
        }
    }
}

TEST(every_part_of_a_stream_name_matters) {
    const epca_stream names[] = {{0},
                                 {.seed = 1},
                                 {.purpose = EPCA_FOR_CONE_PILOT},
                                 {.first_sample = 1},
                                 {.epoch = 1},
                                 {.step = 1},
                                 {.tile = 1}};
    epca_interner words = {0};
    for (size_t i = 0; i < EPCA_LENGTH(names); i++) {
        epca_generator generator;
        epca_generator_seed(&generator, &names[i]);
        for (int j = 0; j < EPCA_GENERATOR_WIDTH; j++)
            epca_interner_add(&words, &generator.state[0][j], 8);
    }
    assert_int_equal(words.keys.count, EPCA_LENGTH(names) * EPCA_GENERATOR_WIDTH);
    epca_interner_free(&words);
}

TEST(gates_follow_their_truth_tables) {
    uint64_t state = 1;
    uint8_t memory[4][BYTES + 3], *slots[] = {memory[0], memory[1] + 1, memory[2] + 3, memory[3]};
    for (int k = 0; k < KERNEL_COUNT; k++) {
        for (uint32_t truth = 0; truth < 256; truth++) {
            randomize(&state, (uint8_t *)memory, sizeof memory);
            epca_program program = {.gates = {&(epca_gate){truth, {0, 1, 2}, 3}, 1, 1}};
            kernel_at(k)->run(&program, slots, LINES);
            size_t wrong = 0;
            for (size_t bit = 0; bit < 8 * (size_t)BYTES; bit++) {
                unsigned row = 4 * epca_bit(slots[0], bit) + 2 * epca_bit(slots[1], bit) +
                               epca_bit(slots[2], bit);
                wrong += epca_bit(slots[3], bit) != (truth >> row & 1);
            }
            assert_int_equal(wrong, 0);
        }
    }
}

TEST(shifts_move_every_bit) {
    uint64_t state = 2;
    uint8_t from[BYTES + 8], to[BYTES];
    randomize(&state, from, sizeof from);
    for (int k = 0; k < KERNEL_COUNT; k++) {
        for (unsigned by = 1; by < 8; by++) {
            kernel_at(k)->shift(to, from, by, LINES);
            for (size_t bit = 0; bit < 8 * (size_t)BYTES; bit++)
                assert_int_equal(epca_bit(to, bit), epca_bit(from, bit + by));
        }
    }
}

TEST(ties_take_the_pool_in_order) {
    enum { MOST_DIGITS = 6 };
    uint64_t state = 3;
    for (int trial = 0; trial < 60; trial++) {
        unsigned digits = 1 + (unsigned)trial / KERNEL_COUNT % MOST_DIGITS;
        uint8_t ties[BYTES], pool[MOST_DIGITS][BYTES + 8], planes[MOST_DIGITS][BYTES] = {{0}};
        randomize(&state, (uint8_t *)pool, sizeof pool);
        randomize(&state, ties, sizeof ties);
        for (size_t i = 0; trial % 2 && i < BYTES; i++) ties[i] &= (uint8_t)random_word(&state);
        size_t start = random_below(&state, 100), cursor = start;
        size_t done = kernel_at(trial % KERNEL_COUNT)
                          ->deposit((epca_planes){planes[0], BYTES, LINES}, ties,
                                    (epca_planes){pool[0], BYTES + 8, 4}, &cursor, digits);
        assert_true(done == LINES || cursor > 3 * (size_t)EPCA_LINE_BITS);
        for (size_t bit = 0; bit < 8 * (size_t)BYTES; bit++) {
            bool is_served = bit < done * EPCA_LINE_BITS && epca_bit(ties, bit);
            for (unsigned digit = 0; digit < digits; digit++)
                assert_int_equal(epca_bit(planes[digit], bit),
                                 is_served && epca_bit(pool[digit], start));
            start += is_served;
        }
        assert_int_equal(cursor, start);
        assert_in_range(cursor, 1, 4 * (size_t)EPCA_LINE_BITS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_its_known_answers),
        cmocka_unit_test(each_generator_is_xoshiro256_plus_plus),
        cmocka_unit_test(every_part_of_a_stream_name_matters),
        cmocka_unit_test(gates_follow_their_truth_tables),
        cmocka_unit_test(shifts_move_every_bit),
        cmocka_unit_test(ties_take_the_pool_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
