/* The product or Markov invariant measure of a rule with two states and at most two neighbours.
 * Its conditions are equations, which enclosures cannot confirm. */
#include "check/criteria.h"

/* t[x][y][s] is the chance of s where the neighbours hold x and y. */
typedef struct {
    mpq_srcptr t[2][2][2];
} table;

static table read_table(const epca_profile *profile, bool swaps_states) {
    table read;
    for (size_t i = 0; i < 8; i++) {
        size_t own = swaps_states ? 7 - i : i;
        size_t word = (own >> 1) % ((size_t)1 << profile->inputs.count);
        read.t[i >> 2][i >> 1 & 1][i & 1] =
            epca_profile_chance(profile, epca_profile_law(profile, word), own & 1)->low;
    }
    return read;
}

static epca_invariant_measure product_measure(double density) {
    return (epca_invariant_measure){
        .kind = EPCA_PRODUCT_MEASURE, .density = density, .after = {density, density}};
}

/* Whether Bernoulli(p) is invariant for both two-state chains that fixing one neighbour leaves.
 * Each chain allows one p, or else never moves and allows any. */
static bool find_product(const table *rule, bool fixes_first, epca_invariant_measure *measure) {
    mpq_t density, own;
    mpq_inits(density, own, NULL);
    mpq_set_ui(density, 1, 2);
    bool is_bound = false, agrees = true;
    for (int fixed = 0; fixed < 2; fixed++) {
        mpq_srcptr up = (fixes_first ? rule->t[fixed][0] : rule->t[0][fixed])[1];
        mpq_srcptr down = (fixes_first ? rule->t[fixed][1] : rule->t[1][fixed])[0];
        mpq_add(own, up, down);
        if (mpq_sgn(own) == 0) continue;
        mpq_div(own, up, own);
        agrees = !is_bound || mpq_equal(own, density);
        mpq_set(density, own);
        is_bound = true;
    }
    if (agrees) *measure = product_measure(epca_rational_to_double(density));
    mpq_clears(density, own, NULL);
    return agrees;
}

/* Whether the odds of a 1 are a b^x c^y, for finite b and c and a finite, positive a. */
static bool has_multiplicative_odds(const table *rule) {
    mpq_t sides[2];
    bool is_finite = mpq_sgn(rule->t[0][0][1]) > 0;
    for (int side = 0; side < 2; side++) {
        mpq_init(sides[side]);
        mpq_set_ui(sides[side], 1, 1);
        for (int word = 0; word < 4; word++) {
            int x = word >> 1, y = word & 1;
            mpq_mul(sides[side], sides[side], rule->t[x][y][x ^ y ^ side]);
            is_finite = is_finite && mpq_sgn(rule->t[x][y][0]) > 0;
        }
    }
    bool is_balanced = mpq_equal(sides[0], sides[1]);
    mpq_clears(sides[0], sides[1], NULL);
    return is_finite && is_balanced;
}

/* The chain of the transfer matrix M[x][y] = a^y / t[x][y][0]. It leaves x with probability
 * (L - M[x][x]) / L, where L is the greatest eigenvalue. */
static void solve_transfer_matrix(const table *rule, bool swaps_states,
                                  epca_invariant_measure *measure) {
    mpf_t m[2][2], odds, gaps[2], sum;
    mpf_ptr all[] = {m[0][0], m[0][1], m[1][0], m[1][1], odds, gaps[0], gaps[1], sum};
    for (size_t i = 0; i < EPCA_LENGTH(all); i++) mpf_init2(all[i], 512);
    mpf_set_q(odds, rule->t[0][0][1]);
    for (int word = 0; word < 4; word++) {
        mpf_ptr entry = m[word >> 1][word & 1];
        mpf_set_q(entry, rule->t[word >> 1][word & 1][0]);
        if (word == 0) mpf_div(odds, odds, entry);
        mpf_ui_div(entry, 1, entry);
        if (word & 1) mpf_mul(entry, entry, odds);
    }
    /* The two gaps L - M[x][x] differ by M[0][0] - M[1][1], and their product is M[0][1] M[1][0].
     */
    int wider = mpf_cmp(m[0][0], m[1][1]) > 0;
    mpf_mul(gaps[!wider], m[0][1], m[1][0]);
    mpf_sub(sum, m[!wider][!wider], m[wider][wider]);
    mpf_div_ui(sum, sum, 2);
    mpf_mul(gaps[wider], sum, sum);
    mpf_add(gaps[wider], gaps[wider], gaps[!wider]);
    mpf_sqrt(gaps[wider], gaps[wider]);
    mpf_add(gaps[wider], gaps[wider], sum);
    mpf_div(gaps[!wider], gaps[!wider], gaps[wider]);

    int first = swaps_states, second = !swaps_states;
    mpf_add(sum, gaps[0], gaps[1]);
    mpf_div(sum, gaps[first], sum);
    *measure = (epca_invariant_measure){.kind = EPCA_MARKOV_MEASURE, .density = mpf_get_d(sum)};
    mpf_add(sum, gaps[0], m[0][0]);
    mpf_div(gaps[first], gaps[first], sum);
    mpf_div(m[second][second], m[second][second], sum);
    measure->after[0] = mpf_get_d(gaps[first]);
    measure->after[1] = mpf_get_d(m[second][second]);
    for (size_t i = 0; i < EPCA_LENGTH(all); i++) mpf_clear(all[i]);
}

static bool find_markov(const epca_inquiry *self, bool swaps_states,
                        epca_invariant_measure *measure) {
    const epca_profile *profile = &self->profile;
    table rule = read_table(profile, swaps_states);
    if (!has_multiplicative_odds(&rule)) return false;
    solve_transfer_matrix(&rule, swaps_states, measure);
    for (int i = 0, dimension = self->model->dimension; i < dimension; i++) {
        int axis = EPCA_MAX_DIMENSION - dimension + i;
        measure->step[i] =
            epca_profile_offset(profile, 1).at[axis] - epca_profile_offset(profile, 0).at[axis];
    }
    return true;
}

epca_status epca_check_measure(epca_inquiry *self) {
    const epca_profile *profile = &self->profile;
    epca_invariant_measure *measure = &self->found->measure;
    if (profile->state_count != 2 || profile->inputs.count > 2 || !profile->is_exact)
        return EPCA_OK;
    table rule = read_table(profile, false);
    /* With fewer than two neighbours, the first of these succeeds. */
    if (find_product(&rule, true, measure) || find_product(&rule, false, measure) ||
        find_markov(self, false, measure) || find_markov(self, true, measure))
        return EPCA_OK;
    for (int state = 2; state-- > 0;)
        if (mpq_sgn(rule.t[state][state][!state]) == 0) *measure = product_measure(state);
    return EPCA_OK;
}
