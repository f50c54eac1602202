#include "engine/members.h"

#include "domain/bound.h"
#include "engine/update.h"

/* The host's bits for a cell, for every member of a word. */
static inline uint64_t repeat_cell(const uint8_t *plane, size_t lanes, size_t cell) {
    switch (lanes) {
    case 1: return -(uint64_t)epca_bit(plane, cell);
    case 8: return plane[cell] * UINT64_C(0x0101010101010101);
    case 16: return (uint16_t)epca_load_word(plane + 2 * cell) * UINT64_C(0x0001000100010001);
    case 32: return (uint32_t)epca_load_word(plane + 4 * cell) * UINT64_C(0x0000000100000001);
    default: return epca_load_word(plane + 8 * cell);
    }
}

static uint64_t host_word(const epca_board *host, size_t plane, size_t cell) {
    return repeat_cell(epca_board_plane(host, plane), host->spec.lanes, cell);
}

static void fill_words(uint64_t *words, uint64_t word, size_t count) {
    for (size_t i = 0; i < count; i++) words[i] = word;
}

/* ---- Following the host ---- */

void epca_members_copy_throws(const epca_board *host, const epca_slice *slice, size_t plane_count,
                              uint8_t *strips) {
    const epca_board *members = host->members;
    size_t first_plane = epca_first_map_plane(host->format), width = epca_member_width(members);
    size_t shift = members->rows.items[slice->group].cell - host->rows.items[slice->group].cell;
    size_t start = slice->line * EPCA_LINE_WORDS, end = start + slice->line_count * EPCA_LINE_WORDS,
           lanes = host->spec.lanes;
    for (size_t i = 0; i < plane_count; i++) {
        const uint8_t *plane = epca_board_plane(host, first_plane + i);
        uint64_t *words = (uint64_t *)(strips + i * EPCA_STRIP_BYTES);
        for (size_t cell = start / width, word = start; word < end; word = ++cell * width) {
            uint64_t bits = repeat_cell(plane, lanes, cell - shift);
            /* Whole lines are the quickest to fill, and a strip has one to spare. */
            for (size_t stop = EPCA_MIN((cell + 1) * width, end); word < stop;
                 word += EPCA_LINE_WORDS)
                fill_words(words + (word - start), bits, EPCA_LINE_WORDS);
        }
    }
}

/* For a cell that the host knows. */
static uint64_t host_digit(const epca_board *host, size_t digit, size_t cell) {
    uint64_t word = 0;
    for (size_t state = 0; state < host->format->state_count; state++)
        if (state >> digit & 1) word |= host_word(host, state, cell);
    return word;
}

void epca_members_fill_margins(epca_board *host) {
    epca_pin_and_wrap(host->members);
    for (size_t i = 0; i < host->boundary.count; i++) {
        const epca_row *row = &host->boundary.items[i];
        for (size_t cell = row->cell; cell < row->cell + row->length; cell++)
            for (size_t digit = 0; digit < host->members->plane_count; digit++)
                fill_words(epca_member_words(host->members, digit, cell),
                           host_digit(host, digit, cell), epca_member_width(host->members));
    }
}

/* The positions in a word at which some member has the state. */
static uint64_t find_state(const epca_board *members, size_t cell, uint32_t state) {
    epca_state_planes digits = {members->now, members->plane_count, members->plane_bytes, true};
    size_t width = epca_member_width(members);
    uint64_t any = 0, others;
    for (size_t word = cell * width; word < (cell + 1) * width; word++)
        any |= epca_read_state(digits, 8 * word, state, &others);
    return any;
}

void epca_members_project(epca_board *host) {
    const epca_board *members = host->members;
    size_t lanes = host->spec.lanes;
    for (size_t i = 0; members && i < host->rows.count; i++) {
        for (size_t j = 0; j < host->rows.items[i].length; j++) {
            size_t cell = host->rows.items[i].cell + j;
            for (uint32_t state = 0; state < host->format->state_count; state++) {
                uint64_t any = find_state(members, members->rows.items[i].cell + j, state);
                epca_poke(epca_board_plane(host, state), cell * lanes,
                          epca_join_members(any, lanes) & host_word(host, state, cell), lanes);
            }
        }
    }
}

/* ---- Listing ---- */

/* On a domain that is listed whole, no lane's list may depend on the others. */
static epca_state_set states_to_list(const epca_board *host, bool lists_all, size_t cell) {
    if (lists_all) return epca_all_states(host->format->state_count);
    epca_state_set states = 0;
    for (size_t state = 0; state < host->format->state_count; state++)
        states |= (epca_state_set)(host_word(host, state, cell) != 0) << state;
    return states;
}

/* The cell goes round its states, keeping each for `run` lanes. Spare lanes repeat the list. */
static void list_cell(epca_board *members, size_t cell, epca_state_set states, size_t run) {
    size_t lanes = members->spec.lanes, period = run * (size_t)__builtin_popcountll(states);
    /* Once the pattern has filled whole words, it is copied. */
    size_t cycle = EPCA_MIN(period * (64 / epca_common_divisor(period, 64)), lanes);
    for (size_t digit = 0; digit < members->plane_count; digit++) {
        uint64_t *words = epca_member_words(members, digit, cell);
        fill_words(words, 0, cycle / 64);
        epca_state_set left = states;
        for (size_t at = 0; at < cycle; at += run, left &= left - 1) {
            if (!left) left = states;
            if (__builtin_ctzll(left) >> digit & 1)
                epca_fill_bits((uint8_t *)words, at, EPCA_MIN(run, cycle - at), true);
        }
        for (size_t done = cycle / 64; done < lanes / 64; done *= 2)
            memcpy(words + done, words, EPCA_MIN(done, lanes / 64 - done) * sizeof *words);
    }
}

epca_status epca_members_list(epca_board *host, epca_error *error) {
    /* A boundary is known after the first step. */
    if (host->members || (host->boundary.count > 0 && host->age == 0)) return EPCA_OK;
    bool lists_all = epca_can_list_all(host->spec.system);
    double count = 1, most = host->spec.most_listed_bits / epca_bounds_volume(&host->frame) /
                             (double)(host->format->state_count * host->spec.lanes);
    for (const epca_row *row = host->rows.items; row < host->rows.items + host->rows.count; row++)
        for (size_t j = 0; j < row->length && (lists_all || count <= most); j++)
            count *= __builtin_popcountll(states_to_list(host, lists_all, row->cell + j));
    if (!lists_all && (count > most || count == 1 || most < 64)) return EPCA_OK;

    EPCA_TRY(epca_board_add_members(host, (size_t)count, error));
    for (size_t i = 0, run = host->spec.lanes; i < host->rows.count; i++) {
        for (size_t j = 0; j < host->rows.items[i].length; j++) {
            epca_state_set states = states_to_list(host, lists_all, host->rows.items[i].cell + j);
            list_cell(host->members, host->members->rows.items[i].cell + j, states,
                      epca_has_several_states(states) ? run : 64);
            run *= (size_t)__builtin_popcountll(states);
        }
    }
    epca_members_fill_margins(host);
    return EPCA_OK;
}
