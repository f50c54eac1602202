#include "circuit/logic.h"

#include "base/integer.h"

enum { MOST_TERMS = 1 << 22 };

static epca_signal add_term(epca_logic *self, epca_term term) {
    if (self->terms.keys.count >= MOST_TERMS) self->status = EPCA_BAD_INPUT;
    if (self->status) return EPCA_LOW;
    uint32_t number = epca_interner_add(&self->terms, &term, sizeof term);
    if (number == EPCA_NONE) self->status = EPCA_SYSTEM_ERROR;
    return self->status ? EPCA_LOW : 2 * number;
}

void epca_logic_init(epca_logic *self) {
    *self = (epca_logic){0};
    add_term(self, (epca_term){.kind = EPCA_CONSTANT_TERM});
}

void epca_logic_free(epca_logic *self) {
    epca_interner_free(&self->terms);
}

epca_signal epca_input(epca_logic *self, size_t label) {
    return add_term(self, (epca_term){EPCA_INPUT_TERM, {(uint32_t)label, 0}});
}

epca_signal epca_and(epca_logic *self, epca_signal a, epca_signal b) {
    epca_signal first = EPCA_MIN(a, b), second = EPCA_MAX(a, b);
    if (first == EPCA_LOW || first == epca_not(second)) return EPCA_LOW;
    if (first == EPCA_HIGH || first == second) return second;
    return add_term(self, (epca_term){EPCA_AND_TERM, {first, second}});
}

epca_signal epca_or(epca_logic *self, epca_signal a, epca_signal b) {
    return epca_not(epca_and(self, epca_not(a), epca_not(b)));
}

epca_signal epca_xor(epca_logic *self, epca_signal a, epca_signal b) {
    epca_signal sign = (a ^ b) & 1, first = EPCA_MIN(a, b) & ~1U, second = EPCA_MAX(a, b) & ~1U;
    if (first == second) return sign;
    if (first == EPCA_LOW) return second ^ sign;
    return add_term(self, (epca_term){EPCA_XOR_TERM, {first, second}}) ^ sign;
}

epca_numeral epca_input_numeral(epca_logic *self, size_t first_label, uint32_t limit) {
    epca_numeral numeral = {.limit = limit};
    for (unsigned i = 0; i < epca_digits_for(limit); i++)
        numeral.digits[i] = epca_input(self, first_label + i);
    return numeral;
}

epca_signal epca_below(epca_logic *self, const epca_numeral *numeral, uint32_t bound) {
    if (bound >= numeral->limit) return EPCA_HIGH;
    epca_signal below = EPCA_LOW;
    for (unsigned i = 0; i < epca_digits_for(numeral->limit); i++)
        below = (bound >> i & 1 ? epca_or : epca_and)(self, epca_not(numeral->digits[i]), below);
    return below;
}

epca_signal epca_equals(epca_logic *self, const epca_numeral *numeral, uint32_t value) {
    epca_signal equals = EPCA_HIGH;
    for (unsigned i = 0; i < epca_digits_for(numeral->limit); i++)
        if ((value ^ 1U << i) < numeral->limit) /* else no number differs in this digit alone */
            equals = epca_and(self, equals, numeral->digits[i] ^ (~value >> i & 1));
    return equals;
}

epca_numeral epca_population(epca_logic *self, epca_signal *signals, size_t count) {
    epca_numeral total = {.limit = (uint32_t)count + 1};
    for (unsigned digit = 0; count > 0; digit++, count /= 2) {
        epca_signal sum = signals[0];
        for (size_t i = 1; i < count; i += 2) {
            epca_signal a = signals[i], b = i + 1 < count ? signals[i + 1] : EPCA_LOW;
            epca_signal odd = epca_xor(self, a, b), pair = epca_and(self, a, b);
            signals[i / 2] = epca_or(self, pair, epca_and(self, odd, sum));
            sum = epca_xor(self, sum, odd);
        }
        total.digits[digit] = sum;
    }
    return total;
}
