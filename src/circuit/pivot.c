#include "circuit/pivot.h"

typedef struct {
    bool is_of_pivot; /* alone, as a constant is too */
    bool is_charted, may_jump, is_curve;
} role;

static bool is_costly(const epca_step *step) {
    return step->kind == EPCA_RECKON_EXP || step->kind == EPCA_RECKON_LOG;
}

static role role_of(const epca_step *step, const role *earlier) {
    if (step->kind <= EPCA_GIVEN_UNIFORM)
        return (role){.is_of_pivot = step->kind == EPCA_GIVEN_CONSTANT};
    role own = {.is_of_pivot = true,
                .is_charted = is_costly(step),
                .may_jump = step->kind == EPCA_RECKON_IF || step->kind == EPCA_RECKON_FLOOR};
    for (size_t i = 0; i < EPCA_LENGTH(step->operands); i++) {
        role operand = earlier[step->operands[i] / 2];
        own.is_of_pivot &= operand.is_of_pivot;
        own.is_charted |= operand.is_charted;
        own.may_jump |= operand.may_jump;
    }
    own.is_charted &= own.is_of_pivot;
    return own;
}

static void read_from_outside(role *roles, epca_operand operand) {
    roles[operand / 2].is_curve = roles[operand / 2].is_charted;
}

/* False if a chart could hide a fault. */
static bool find_roles(const epca_reckoning *reckoning, uint32_t pivot, role *roles) {
    const epca_step *steps = reckoning->steps.items;
    for (size_t i = 0; i < reckoning->steps.count; i++) {
        roles[i] = i == pivot ? (role){.is_of_pivot = true} : role_of(&steps[i], roles);
        if (steps[i].kind <= EPCA_GIVEN_UNIFORM || roles[i].is_charted) continue;
        for (size_t j = 0; j < EPCA_LENGTH(steps[i].operands); j++)
            read_from_outside(roles, steps[i].operands[j]);
    }
    for (size_t i = 0; i < reckoning->cases.count; i++) {
        const epca_case *own = &reckoning->cases.items[i];
        const epca_step *fault = &steps[own->fault / 2];
        bool is_harmless = fault->kind == EPCA_GIVEN_CONSTANT && fault->constant.depth >= 0;
        if (!is_harmless && (!roles[own->fault / 2].is_charted || roles[own->fault / 2].may_jump))
            return false;
        read_from_outside(roles, own->applies);
    }
    return true;
}

/* A margin reads a uniform number, so it is never charted itself. */
static bool list_curves(const epca_reckoning *reckoning, const role *roles, epca_pivot *pivot) {
    for (uint32_t i = 0; i < reckoning->steps.count; i++) {
        pivot->quick_steps[i] = roles[i].is_charted ? (epca_step){0} : reckoning->steps.items[i];
        if (!roles[i].is_curve) continue;
        if (pivot->curve_count == EPCA_MOST_CURVES) return false;
        pivot->curves[pivot->curve_count++] = i;
    }
    return true;
}

bool epca_find_pivot(const epca_reckoning *reckoning, epca_pivot *pivot) {
    size_t count = reckoning->steps.count, first = 0;
    *pivot = (epca_pivot){0};
    while (first < count && !is_costly(&reckoning->steps.items[first])) first++;
    if (first == count) return true;
    pivot->step = reckoning->steps.items[first].operands[0] / 2;
    pivot->quick_steps = EPCA_NEW(epca_step, count);
    role *roles = EPCA_NEW(role, count);
    bool fits = roles && pivot->quick_steps;
    if (!fits || !find_roles(reckoning, pivot->step, roles) ||
        !list_curves(reckoning, roles, pivot))
        pivot->curve_count = 0;
    free(roles);
    return fits;
}
