/* The members are taken a line at a time. Those that equal a kept one are struck off, and each lane
 * keeps the others. */
#include "engine/merge.h"

#include "engine/members.h"

enum {
    FIRST_MERGE = 4, /* the age; it then doubles */
    /* For each step so far, a merge may make this many passes and keep this many members. */
    PASSES_PER_STEP = 16,
    KEPT_PER_STEP = 256,
    WORK_PER_COMPARISON = 1
};

/* A strand is one digit of one cell. A row has one kept member of each lane, as a word for each
 * strand in which every member has it. A lane that keeps fewer than others repeats its first. */
typedef struct {
    const epca_kernel *kernel;
    size_t lanes, line_count, strand_count;
    uint64_t **strands;
    uint64_t *live;
    size_t live_line_count, *live_lines;
    uint64_t *line;            /* the one in hand, of each strand */
    uint64_t *rows, *unfilled; /* for each row, the lanes that only repeat there */
    size_t row_count, most_rows, compared_lines;
} merger;

static bool has_any(const uint64_t *line) {
    uint64_t any = 0;
    for (size_t i = 0; i < EPCA_LINE_WORDS; i++) any |= line[i];
    return any;
}

static void find_strands(merger *self, const epca_board *members) {
    uint64_t **strand = self->strands;
    for (const epca_row *row = members->rows.items; row < members->rows.items + members->rows.count;
         row++)
        for (size_t cell = row->cell; cell < row->cell + row->length; cell++)
            for (size_t digit = 0; digit < members->plane_count; digit++)
                *strand++ = epca_member_words(members, digit, cell);
}

/* Strikes off the members of a line that equal those of another. Returns whether any are left. */
static bool differs_from(merger *self, size_t line, size_t other) {
    uint64_t differing[EPCA_LINE_WORDS] = {0}, *live = self->live + line * EPCA_LINE_WORDS;
    for (size_t s = 0; s < self->strand_count; s++)
        for (size_t i = 0; i < EPCA_LINE_WORDS; i++)
            differing[i] |= self->strands[s][line * EPCA_LINE_WORDS + i] ^
                            self->strands[s][other * EPCA_LINE_WORDS + i];
    for (size_t i = 0; i < EPCA_LINE_WORDS; i++) live[i] &= differing[i];
    self->compared_lines++;
    return has_any(live);
}

/* In a fresh list, lines whose numbers differ in one digit began a single cell apart, so most of
 * their members have met. With several lanes a whole line seldom has, so one try is enough. */
static void find_live_lines(merger *self) {
    memset(self->live, 0xff, self->line_count * EPCA_LINE_BYTES);
    for (size_t line = 0; line < self->line_count; line++) {
        bool is_live = true;
        for (size_t digits = line; is_live && digits;
             digits = self->lanes == 1 ? digits & (digits - 1) : 0)
            is_live = differs_from(self, line, line - (digits & -digits));
        if (is_live) self->live_lines[self->live_line_count++] = line;
    }
}

/* Each lane keeps only its first member's bit. */
static uint64_t first_members(uint64_t word, size_t lanes) {
    uint64_t earlier = lanes < 64 ? word << lanes : 0;
    for (size_t by = lanes; by < 64; by *= 2) earlier |= earlier << by;
    return word & ~earlier;
}

/* Gives each lane its first live member in the line, if it has one. Returns those lanes. */
static uint64_t choose(const merger *self, const uint64_t *live, uint64_t *chosen) {
    uint64_t found = 0;
    memset(chosen, 0, self->strand_count * sizeof *chosen);
    for (size_t word = 0; word < EPCA_LINE_WORDS; word++) {
        uint64_t own = first_members(live[word] & ~found, self->lanes);
        for (size_t s = 0; own && s < self->strand_count; s++)
            chosen[s] |= self->line[s * EPCA_LINE_WORDS + word] & own;
        found |= epca_join_members(own, self->lanes);
    }
    for (size_t s = 0; s < self->strand_count; s++)
        chosen[s] = epca_join_members(chosen[s], self->lanes) | (self->rows[s] & ~found);
    return found;
}

/* Each of the lanes puts its chosen member in its first unfilled row. False if there is no room. */
static bool keep(merger *self, const uint64_t *chosen, uint64_t lanes) {
    for (size_t row = 0; lanes; row++) {
        uint64_t *words = self->rows + row * self->strand_count;
        if (row == self->most_rows) return false;
        if (row == self->row_count) {
            memmove(words, self->rows, self->strand_count * sizeof *words);
            self->unfilled[self->row_count++] = UINT64_MAX;
        }
        uint64_t here = lanes & self->unfilled[row];
        for (size_t s = 0; here && s < self->strand_count; s++)
            words[s] ^= (words[s] ^ chosen[s]) & here;
        self->unfilled[row] ^= here;
        lanes ^= here;
    }
    return true;
}

static bool merge_line(merger *self, size_t line) {
    uint64_t *live = self->live + line * EPCA_LINE_WORDS,
             *chosen = self->line + self->strand_count * EPCA_LINE_WORDS;
    for (size_t s = 0; s < self->strand_count; s++)
        memcpy(self->line + s * EPCA_LINE_WORDS, self->strands[s] + line * EPCA_LINE_WORDS,
               EPCA_LINE_BYTES);
    self->compared_lines +=
        self->kernel->strike(self->line, self->strand_count, self->rows, self->row_count, live);
    while (has_any(live)) {
        if (!keep(self, chosen, choose(self, live, chosen))) return false;
        self->compared_lines +=
            self->kernel->strike(self->line, self->strand_count, chosen, 1, live);
    }
    return true;
}

/* The first line is wholly live, so it fills the first row. Gives up once the lines that are left
 * would cost too much, against the rows kept so far. */
static bool find_distinct(merger *self, uint64_t age) {
    find_live_lines(self);
    for (size_t i = 0; i < self->live_line_count; i++)
        if (!merge_line(self, self->live_lines[i]) ||
            (self->live_line_count - i) * self->row_count >
                PASSES_PER_STEP * age * self->line_count)
            return false;
    return true;
}

static void write_strand(const merger *found, size_t strand, uint64_t *words, size_t width) {
    size_t per_word = 64 / found->lanes;
    for (size_t word = 0; word < width; word++) {
        words[word] = 0;
        for (size_t i = 0; i < per_word; i++) {
            size_t row = EPCA_MIN(word * per_word + i, found->row_count - 1);
            words[word] |= found->rows[row * found->strand_count + strand] &
                           epca_low_bits(found->lanes) << i * found->lanes;
        }
    }
}

static epca_status keep_only(epca_board *host, merger *found, epca_error *error) {
    EPCA_TRY(epca_board_add_members(host, found->row_count, error));
    find_strands(found, host->members);
    for (size_t s = 0; s < found->strand_count; s++)
        write_strand(found, s, found->strands[s], epca_member_width(host->members));
    epca_members_fill_margins(host);
    return EPCA_OK;
}

epca_status epca_members_merge(epca_board *host, const epca_kernel *kernel, double *work,
                               epca_error *error) {
    const epca_board *members = host->members;
    uint64_t age = members->age;
    if (members->spec.lanes < EPCA_LINE_BITS || age < FIRST_MERGE || (age & (age - 1)))
        return EPCA_OK;
    merger self = {kernel, host->spec.lanes, .line_count = members->spec.lanes / EPCA_LINE_BITS};
    for (size_t i = 0; i < members->rows.count; i++)
        self.strand_count += members->rows.items[i].length * members->plane_count;
    self.most_rows = EPCA_MIN(members->spec.lanes / self.lanes / 2, KEPT_PER_STEP * age);
    self.strands = EPCA_NEW(uint64_t *, self.strand_count);
    self.live = EPCA_NEW(uint64_t, self.line_count * EPCA_LINE_WORDS);
    self.live_lines = EPCA_NEW(size_t, self.line_count);
    self.line = (uint64_t *)epca_allocate_lines(2 * self.strand_count); /* with room for a row */
    self.rows = EPCA_NEW(uint64_t, self.most_rows * self.strand_count);
    self.unfilled = EPCA_NEW(uint64_t, self.most_rows);
    epca_status status = EPCA_OK;
    if (self.strands && self.live && self.live_lines && self.line && self.rows && self.unfilled) {
        find_strands(&self, members);
        if (find_distinct(&self, age)) status = keep_only(host, &self, error);
    } else {
        status = EPCA_NO_MEMORY(error);
    }
    *work += WORK_PER_COMPARISON * (double)(self.strand_count * self.compared_lines);
    free(self.strands);
    free(self.live);
    free(self.live_lines);
    free(self.line);
    free(self.rows);
    free(self.unfilled);
    return status;
}
