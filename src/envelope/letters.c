#include "envelope/letters.h"

typedef EPCA_ARRAY(char) spelling;

/* Spaces separate the states in a table's key. */
static bool append(spelling *name, const char *text) {
    for (; *text; text++)
        if (!EPCA_PUSH(name, *text == ' ' ? '_' : *text)) return false;
    return true;
}

static bool spell(const epca_model *model, epca_state_set set, spelling *name) {
    if (set == epca_all_states(epca_model_state_count(model))) return append(name, "?");
    for (; set; set &= set - 1)
        if (!append(name, name->count ? "|" : "") ||
            !append(name, epca_model_state_name(model, (size_t)__builtin_ctzll(set))))
            return false;
    return true;
}

static bool is_number(const epca_model *model, epca_state_set set) {
    return !(set & (set - 1)) && epca_model_state_is_number(model, (size_t)__builtin_ctzll(set));
}

/* A name is worth its position, and no two states may be worth the same: `?` cannot follow the
 * states 1 and 2. So a number goes to its own position, if a name has that. */
static bool move_a_number(epca_letters *self, const epca_model *model, epca_alphabet *alphabet) {
    for (size_t letter = 0; letter < alphabet->count; letter++) {
        epca_state_set set = alphabet->sets[letter];
        int64_t worth;
        if (!is_number(model, set) ||
            !epca_number_to_integer(&model->values[__builtin_ctzll(set)], &worth) ||
            (uint64_t)worth >= alphabet->count || is_number(model, alphabet->sets[worth]))
            continue;
        const char *name = self->names[letter];
        alphabet->sets[letter] = alphabet->sets[worth], self->names[letter] = self->names[worth];
        alphabet->sets[worth] = set, self->names[worth] = name;
        return true;
    }
    return false;
}

epca_status epca_letters_init(epca_letters *self, epca_envelope *envelope, epca_error *error) {
    *self = (epca_letters){0};
    spelling name = {0};
    bool has_room = true;
    for (size_t letter = 0; has_room && letter < envelope->alphabet.count; letter++) {
        name.count = 0;
        has_room = spell(envelope->model, envelope->alphabet.sets[letter], &name);
        while (has_room && epca_interner_find(&self->store, name.items, name.count) != EPCA_NONE)
            has_room = append(&name, "?");
        has_room = has_room && epca_interner_add(&self->store, name.items, name.count) != EPCA_NONE;
        if (has_room) self->names[letter] = epca_names_at(&self->store, letter);
    }
    free(name.items);
    if (!has_room) return EPCA_NO_MEMORY(error);
    for (bool moved = true; moved;)
        moved = move_a_number(self, envelope->model, &envelope->alphabet);
    return EPCA_OK;
}
