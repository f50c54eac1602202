/* In each round every lane keeps its first live member, whose copies then die. */
#include "engine/merge.h"

#include "engine/members.h"

enum {
    FIRST_MERGE = 4, /* the age; it then doubles */
    /* For each step so far, a merge may make this many passes and keep this many members. */
    PASSES_PER_STEP = 8,
    KEPT_PER_STEP = 256,
    WORK_PER_COMPARISON = 4
};

typedef struct {
    size_t lanes, width, strand_count;
    const uint64_t **strands; /* the words of each cell, in each state's plane but the first */
    uint64_t *live;
    size_t live_line_count, *live_lines;
    uint64_t *kept; /* by round, then by strand */
    size_t compared_lines;
} merger;

/* Each lane keeps only its first member's bit. */
static uint64_t first_members(uint64_t word, size_t lanes) {
    uint64_t earlier = lanes < 64 ? word << lanes : 0;
    for (size_t by = lanes; by < 64; by *= 2) earlier |= earlier << by;
    return word & ~earlier;
}

static void keep_first(merger *self, uint64_t *kept) {
    uint64_t found = 0;
    for (size_t i = 0; i < self->live_line_count * EPCA_LINE_WORDS && found != UINT64_MAX; i++) {
        size_t word = self->live_lines[i / EPCA_LINE_WORDS] * EPCA_LINE_WORDS + i % EPCA_LINE_WORDS;
        if (!(self->live[word] & ~found)) continue;
        uint64_t chosen = first_members(self->live[word] & ~found, self->lanes);
        for (size_t s = 0; s < self->strand_count; s++) kept[s] |= self->strands[s][word] & chosen;
        found |= epca_join_members(chosen, self->lanes);
    }
    /* A lane with none left repeats its first. */
    for (size_t s = 0; s < self->strand_count; s++)
        kept[s] = epca_join_members(kept[s], self->lanes) | (self->kept[s] & ~found);
}

/* Kills the members of a line that equal those of another line or, if there is none, `kept`.
 * Returns whether any live on. */
static inline bool kill_in_line(merger *self, size_t line, size_t other, const uint64_t *kept) {
    size_t first = line * EPCA_LINE_WORDS;
    uint64_t differing[EPCA_LINE_WORDS] = {0}, any = 0;
    for (size_t s = 0; s < self->strand_count; s++) {
        const uint64_t *strand = self->strands[s];
        for (size_t i = 0; i < EPCA_LINE_WORDS; i++)
            differing[i] |=
                strand[first + i] ^ (kept ? kept[s] : strand[other * EPCA_LINE_WORDS + i]);
    }
    for (size_t i = 0; i < EPCA_LINE_WORDS; i++) any |= self->live[first + i] &= differing[i];
    self->compared_lines++;
    return any;
}

/* In a fresh list, lines whose numbers differ in one digit began a single cell apart, so most of
 * their members have met. */
static void find_live_lines(merger *self) {
    memset(self->live, 0xff, self->width * sizeof *self->live);
    for (size_t line = 0; line < self->width / EPCA_LINE_WORDS; line++) {
        size_t digits = line;
        while (digits && kill_in_line(self, line, line - (digits & -digits), NULL))
            digits &= digits - 1;
        if (!digits) self->live_lines[self->live_line_count++] = line;
    }
}

static void kill_copies(merger *self, const uint64_t *kept) {
    size_t still_live = 0;
    for (size_t i = 0; i < self->live_line_count; i++)
        if (kill_in_line(self, self->live_lines[i], 0, kept))
            self->live_lines[still_live++] = self->live_lines[i];
    self->live_line_count = still_live;
}

/* The number of members kept; 0 if there would be more than `most`, or it takes too long. */
static size_t find_distinct(merger *self, const epca_board *members, size_t most) {
    const uint64_t **strand = self->strands;
    for (const epca_row *row = members->rows.items; row < members->rows.items + members->rows.count;
         row++)
        for (size_t cell = row->cell; cell < row->cell + row->length; cell++)
            for (size_t state = 1; state < members->format->state_count; state++)
                *strand++ = epca_member_words(members, state, cell);
    find_live_lines(self);
    size_t round = 0, most_lines = PASSES_PER_STEP * members->age * (self->width / EPCA_LINE_WORDS);
    for (; self->live_line_count > 0 && round < most && self->compared_lines < most_lines;
         round++) {
        keep_first(self, self->kept + round * self->strand_count);
        kill_copies(self, self->kept + round * self->strand_count);
    }
    return self->live_line_count == 0 ? round : 0;
}

static void write_cell(epca_board *members, size_t cell, const merger *found, const uint64_t *kept,
                       size_t count) {
    size_t per_word = 64 / found->lanes;
    for (size_t word = 0; word < epca_member_width(members); word++) {
        uint64_t others = 0;
        for (size_t state = 1; state < members->format->state_count; state++) {
            uint64_t bits = 0;
            for (size_t i = 0; i < per_word; i++)
                bits |= kept[EPCA_MIN(word * per_word + i, count - 1) * found->strand_count +
                             state - 1] &
                        epca_low_bits(found->lanes) << i * found->lanes;
            others |= epca_member_words(members, state, cell)[word] = bits;
        }
        epca_member_words(members, 0, cell)[word] = ~others;
    }
}

static epca_status keep_only(epca_board *host, const merger *found, size_t count,
                             epca_error *error) {
    EPCA_TRY(epca_board_add_members(host, count, error));
    epca_board *members = host->members;
    const uint64_t *kept = found->kept;
    for (const epca_row *row = members->rows.items; row < members->rows.items + members->rows.count;
         row++)
        for (size_t j = 0; j < row->length; j++, kept += members->format->state_count - 1)
            write_cell(members, row->cell + j, found, kept, count);
    epca_members_fill_margins(host);
    return EPCA_OK;
}

epca_status epca_members_merge(epca_board *host, double *work, epca_error *error) {
    const epca_board *members = host->members;
    uint64_t age = members->age;
    if (members->spec.lanes < EPCA_LINE_BITS || age < FIRST_MERGE || (age & (age - 1)))
        return EPCA_OK;
    merger self = {.lanes = host->spec.lanes, .width = epca_member_width(members)};
    for (size_t i = 0; i < members->rows.count; i++)
        self.strand_count += members->rows.items[i].length * (members->format->state_count - 1);
    size_t most = EPCA_MIN(members->spec.lanes / self.lanes / 2, KEPT_PER_STEP * age);
    self.strands = EPCA_NEW(const uint64_t *, self.strand_count);
    self.live = EPCA_NEW(uint64_t, self.width);
    self.live_lines = EPCA_NEW(size_t, self.width / EPCA_LINE_WORDS);
    uint64_t *kept = self.kept = EPCA_NEW(uint64_t, most * self.strand_count);
    epca_status status = EPCA_OK;
    if (!self.strands || !self.live || !self.live_lines || !self.kept)
        status = EPCA_NO_MEMORY(error);
    size_t count = status == EPCA_OK ? find_distinct(&self, members, most) : 0;
    *work += WORK_PER_COMPARISON * (double)(self.strand_count * self.compared_lines);
    if (count > 0) status = keep_only(host, &self, count, error);
    free(self.strands);
    free(self.live);
    free(self.live_lines);
    free(kept);
    return status;
}
