/* Merging leaves each lane the very configurations that it had. */
#include "support.h"

#include "engine/members.h"
#include "engine/merge.h"

enum { CELLS = 3, MOST_CODES = MOST_STATES * MOST_STATES * MOST_STATES, AGE = 64 };

/* By lane, the configurations that some member has. */
typedef struct {
    bool holds[EPCA_MOST_HOST_LANES][MOST_CODES];
} contents;

static size_t bit_of(const epca_board *members, size_t cell, size_t position) {
    return (members->rows.items[0].cell + cell) * members->spec.lanes + position;
}

static contents read_members(const epca_board *host) {
    const epca_board *members = host->members;
    contents found = {0};
    for (size_t position = 0; position < members->spec.lanes; position++) {
        size_t code = 0;
        for (size_t cell = 0; cell < CELLS; cell++) {
            size_t state = 0;
            for (size_t digit = 0; digit < members->plane_count; digit++)
                state |= epca_bit(epca_board_plane(members, digit), bit_of(members, cell, position))
                         << digit;
            code = code * host->format->state_count + state;
        }
        found.holds[position % host->spec.lanes][code] = true;
    }
    return found;
}

/* Each lane has a few configurations of its own, and keeps to one for long stretches. */
static void scatter(epca_board *host, uint64_t *state) {
    epca_board *members = host->members;
    size_t lanes = host->spec.lanes, most_kinds = 1 + random_below(state, 12);
    for (size_t lane = 0; lane < lanes; lane++) {
        uint64_t family = random_word(state), kind = family;
        size_t kinds = 1 + random_below(state, most_kinds), stretch = 1 + random_below(state, 200);
        for (size_t position = lane; position < members->spec.lanes; position += lanes) {
            if (random_below(state, stretch) == 0) kind = family + random_below(state, kinds);
            uint64_t spelling = kind;
            for (size_t cell = 0; cell < CELLS; cell++) {
                size_t own = random_below(&spelling, host->format->state_count);
                for (size_t digit = 0; digit < members->plane_count; digit++)
                    epca_put_bit(epca_board_plane(members, digit), bit_of(members, cell, position),
                                 own >> digit & 1);
            }
        }
    }
    members->age = AGE;
}

TEST(merging_keeps_each_lanes_configurations) {
    uint64_t state = 1;
    for (int trial = 0; trial < 60; trial++) {
        table rule = random_table(&state, 2 + random_below(&state, MOST_STATES - 1), 1);
        epca_model *model = lattice_model(&state, 1, &rule);
        epca_system system;
        compile_system(&system, model, &(epca_domain){EPCA_TORUS, .region = {1, {0}, {CELLS - 1}}},
                       EPCA_ORDERED);
        assert_int_equal(epca_bound_compile(&system, EPCA_OF_CONFIGURATIONS, NULL), EPCA_OK);
        size_t lanes = (size_t[]){1, 8, 16, 32, 64}[trial % 5];
        epca_board host;
        epca_board_spec spec = {&system, .lanes = lanes, .bound = EPCA_OF_CONFIGURATIONS};
        assert_int_equal(epca_board_init(&host, &spec, NULL), EPCA_OK);
        assert_int_equal(epca_board_add_members(&host, (1 << 13) / lanes, NULL), EPCA_OK);
        scatter(&host, &state);
        contents before = read_members(&host);
        double work = 0;
        assert_int_equal(epca_members_merge(&host, kernel_at(trial % KERNEL_COUNT), &work, NULL),
                         EPCA_OK);
        assert_true(host.members->spec.lanes <= EPCA_MAX(16 * lanes, 64));
        contents after = read_members(&host);
        assert_memory_equal(&before, &after, sizeof before);
        epca_board_free(&host);
        epca_system_free(&system);
        epca_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(merging_keeps_each_lanes_configurations)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
