#include "engine/worker.h"

/* Deep levels are seldom needed, so they draw less ahead. */
static const size_t POOL_LINES[EPCA_MAX_LEVELS] = {24, 24, 12, 4, 2, 2};

/* A throw of fewer lines would cost more to begin than to make. */
enum { LEAST_THROWN_LINES = 7 };

static size_t pool_plane_bytes(size_t level) {
    return (POOL_LINES[level] + 1) * EPCA_LINE_BYTES;
}

/* ---- Memory ---- */

typedef struct {
    size_t inputs, outputs, registers, throw_planes, pad_planes, pool_bytes;
} needs;

static void allow_for(needs *self, const epca_program *program, size_t spare_registers) {
    self->inputs = EPCA_MAX(self->inputs, program->inputs.count);
    self->outputs = EPCA_MAX(self->outputs, program->output_count);
    self->registers = EPCA_MAX(self->registers, program->register_count + spare_registers);
}

static size_t pool_bytes(const epca_die *die, size_t level) {
    if (level == 0) return epca_die_plane_count(die) * pool_plane_bytes(0);
    return level < die->level_count ? die->digits * pool_plane_bytes(level) : 0;
}

static void allow_for_die(needs *self, const epca_die *die) {
    for (size_t level = 0; level < EPCA_MAX_LEVELS; level++)
        self->pool_bytes += pool_bytes(die, level);
    for (size_t level = 0; level < die->level_count; level++) {
        const epca_program *program = &die->levels[level].program;
        allow_for(self, program, program->inputs.count + 1); /* for its random lines */
    }
    self->throw_planes = EPCA_MAX(self->throw_planes, epca_die_plane_count(die));
}

static needs needs_of(const epca_system *system) {
    needs all = {0};
    for (int bound = 0; bound < EPCA_BOUND_COUNT; bound++)
        allow_for(&all, &system->block_updates[bound], 0);
    for (size_t i = 0; i < system->kinds.count; i++) {
        const epca_kind *kind = &system->kinds.items[i];
        for (int bound = 0; bound < EPCA_FORMAT_COUNT; bound++) {
            for (int tracking = 0; tracking < EPCA_TRACKING_COUNT; tracking++) {
                allow_for(&all, &kind->updates[bound][tracking], 0);
                allow_for(&all, &kind->queries[bound][tracking].merging, 0);
            }
        }
        allow_for_die(&all, &kind->die);
        allow_for_die(&all, &kind->lookup.die);
        if (kind->lookup.laws)
            all.pad_planes = EPCA_MAX(
                all.pad_planes, epca_pad_set(system->state_count, kind->lookup.inputs.count + 1) +
                                    epca_divide_up(sizeof(epca_lane_lists), EPCA_STRIP_BYTES));
    }
    return all;
}

static uint8_t *take(uint8_t **memory, size_t bytes) {
    *memory += bytes;
    return *memory - bytes;
}

/* Cleared, so that the spare lanes of a list have words that the tables hold. */
static void prepare_pad(epca_worker *self, size_t size) {
    memset(self->lists, 0, size);
    self->pad = (uint8_t *)(self->lists + 1);
    for (size_t bits = 0; bits < 256; bits++)
        for (size_t lane = 0, count = 0; lane < 8; lane++)
            if (bits >> lane & 1)
                self->lists->rows[bits][count++] = (uint16_t)(lane * EPCA_STRIP_BYTES);
}

static void share_out(epca_worker *self, const needs *all) {
    uint8_t *memory = self->memory;
    self->throw = take(&memory, all->throw_planes * EPCA_STRIP_BYTES);
    self->ties = take(&memory, (size_t)EPCA_MAX_LEVELS * EPCA_STRIP_BYTES);
    self->inputs = take(&memory, all->inputs * EPCA_STRIP_BYTES);
    self->lists = (epca_lane_lists *)take(&memory, all->pad_planes * EPCA_STRIP_BYTES);
    if (all->pad_planes > 0) prepare_pad(self, all->pad_planes * EPCA_STRIP_BYTES);
    self->registers = self->slots + all->inputs + all->outputs;
    for (size_t i = 0; i < all->registers; i++)
        self->registers[i] = take(&memory, EPCA_STRIP_BYTES);
}

epca_worker *epca_worker_new(const epca_system *system, const epca_kernel *kernel) {
    /* Whole cache lines, so that no two threads write to one. */
    epca_worker *self = (epca_worker *)epca_allocate_lines(sizeof *self / EPCA_LINE_BYTES);
    if (!self) return NULL;
    needs all = needs_of(system);
    size_t strips =
        all.throw_planes + all.pad_planes + EPCA_MAX_LEVELS + all.inputs + all.registers;
    size_t slot_bytes = (all.inputs + all.outputs + all.registers) * sizeof *self->slots;
    *self = (epca_worker){
        .kernel = kernel,
        .system = system,
        .own_source = epca_source_new(system),
        .memory = epca_allocate_lines(strips * EPCA_STRIP_BYTES / EPCA_LINE_BYTES),
        .slots = (uint8_t **)epca_allocate_lines(slot_bytes / EPCA_LINE_BYTES),
    };
    self->source = self->own_source;
    const epca_scales *scales = &system->scales;
    self->intervals = (epca_intervals *)epca_allocate_lines(
        scales->reckoning.steps.count * sizeof *self->intervals / EPCA_LINE_BYTES);
    self->states = malloc(scales->greatest_degree + 1);
    bool needs_chart = scales->pivot.curve_count > 0;
    if (needs_chart) self->chart = epca_chart_new(&scales->pivot);
    if (!self->source || !self->memory || !self->slots || !self->intervals || !self->states ||
        (needs_chart && !self->chart)) {
        epca_worker_free(self);
        return NULL;
    }
    share_out(self, &all);
    for (size_t i = 0; i < scales->reckoning.steps.count; i++)
        epca_intervals_fill(&self->intervals[i], 0, EPCA_RECKONED_LANES,
                            scales->reckoning.steps.items[i].constant);
    return self;
}

void epca_worker_free(epca_worker *self) {
    if (!self) return;
    free(self->own_source);
    free(self->memory);
    free(self->slots);
    free(self->intervals);
    free(self->chart);
    free(self->states);
    free(self);
}

/* ---- Sources ---- */

epca_source *epca_source_new(const epca_system *system) {
    size_t head_bytes = epca_round_up(sizeof(epca_source) + 2 * system->kinds.count *
                                                                sizeof(epca_pool[EPCA_MAX_LEVELS]),
                                      EPCA_LINE_BYTES);
    uint8_t *memory =
        epca_allocate_lines((head_bytes + needs_of(system).pool_bytes) / EPCA_LINE_BYTES);
    if (!memory) return NULL;
    epca_source *self = (epca_source *)take(&memory, head_bytes);
    for (size_t die = 0; die < 2 * system->kinds.count; die++)
        for (size_t level = 0; level < EPCA_MAX_LEVELS; level++)
            self->pools[die][level].planes =
                take(&memory, pool_bytes(epca_die_at(system, die), level));
    return self;
}

void epca_source_seed(epca_source *self, const epca_system *system, const epca_stream *stream) {
    epca_generator_seed(&self->generator, stream);
    for (size_t die = 0; die < 2 * system->kinds.count; die++)
        for (size_t level = 0; level < EPCA_MAX_LEVELS; level++)
            self->pools[die][level].cursor = SIZE_MAX;
}

/* ---- Throws ---- */

static size_t outcome_at(const epca_die *die, epca_weight point) {
    size_t low = 0, high = die->drawn_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (die->last_ends[middle] <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void settle_one_by_one(epca_worker *self, const epca_die *die, const uint8_t *ties,
                              epca_planes out) {
    epca_weight total = die->last_ends[die->drawn_count - 1], mask = 1, points[8];
    while (mask < total) mask = 2 * mask + 1;
    size_t unused = 0;
    for (size_t word = 0; word < out.line_count * EPCA_LINE_WORDS; word++) {
        for (uint64_t tied = epca_load_word(ties + 8 * word); tied;) {
            if (unused == 0) {
                self->kernel->generate(&self->source->generator, (uint8_t *)points, 2);
                unused = EPCA_LENGTH(points);
            }
            epca_weight point = points[--unused] & mask;
            if (point >= total) continue;
            size_t outcome = outcome_at(die, point),
                   lane = 64 * word + (size_t)__builtin_ctzll(tied);
            for (unsigned digit = 0; digit < die->digits; digit++)
                epca_put_bit(out.first + digit * out.stride, lane, outcome >> digit & 1);
            tied &= tied - 1;
        }
    }
}

static void draw(epca_worker *self, size_t number, size_t level, epca_planes out);

static void settle_from_pool(epca_worker *self, size_t number, size_t level, const uint8_t *ties,
                             epca_planes out) {
    const epca_die *die = epca_die_at(self->system, number);
    epca_pool *pool = &self->source->pools[number][level];
    epca_planes ahead = {pool->planes, pool_plane_bytes(level), POOL_LINES[level]};
    for (;;) {
        size_t done = self->kernel->deposit(out, ties, ahead, &pool->cursor, die->digits);
        if (done == out.line_count) return;
        out.first += done * EPCA_LINE_BYTES;
        out.line_count -= done;
        ties += done * EPCA_LINE_BYTES;
        draw(self, number, level, ahead);
        pool->cursor = 0;
    }
}

static void draw(epca_worker *self, size_t number, size_t level, epca_planes out) {
    const epca_die *die = epca_die_at(self->system, number);
    const epca_program *program = &die->levels[level].program;
    uint8_t **slots = epca_worker_slots(self, program),
            *ties = self->ties + level * EPCA_STRIP_BYTES;
    size_t random_count = program->inputs.count;
    uint8_t *random = self->registers[program->register_count];
    self->kernel->generate(&self->source->generator, random, random_count * out.line_count);
    for (size_t i = 0; i < random_count; i++)
        slots[i] = random + i * out.line_count * EPCA_LINE_BYTES;
    for (size_t i = 0; i < program->output_count; i++)
        slots[random_count + i] = i < die->digits ? out.first + i * out.stride : ties;
    self->kernel->run(program, slots, out.line_count);
    if (level + 1 < die->level_count)
        settle_from_pool(self, number, level + 1, ties, out);
    else if (die->levels[level].has_ties)
        settle_one_by_one(self, die, ties, out);
}

void epca_worker_throw_into(epca_worker *self, size_t number, epca_planes out) {
    const epca_die *die = epca_die_at(self->system, number);
    if (die->level_count > 0) draw(self, number, 0, out);
    if (!die->is_mirrored) return;
    /* Lines come in pairs, and the one after a slice's last may be another thread's. */
    uint8_t *coins = self->throw +(size_t)die->digits * EPCA_STRIP_BYTES;
    self->kernel->generate(&self->source->generator, coins, out.line_count);
    if (out.first != self->throw)
        memcpy(out.first + die->digits * out.stride, coins, out.line_count * EPCA_LINE_BYTES);
}

epca_planes epca_worker_throw(epca_worker *self, size_t die, size_t size) {
    size_t line_count = epca_divide_up(size, EPCA_LINE_BYTES);
    if (line_count >= LEAST_THROWN_LINES) {
        epca_planes own = {self->throw, EPCA_STRIP_BYTES, line_count};
        epca_worker_throw_into(self, die, own);
        return own;
    }
    epca_pool *pool = &self->source->pools[die][0];
    epca_planes ahead = {pool->planes, pool_plane_bytes(0), POOL_LINES[0]};
    if (pool->cursor > (ahead.line_count - line_count) * EPCA_LINE_BYTES) {
        epca_worker_throw_into(self, die, ahead);
        pool->cursor = 0;
    }
    ahead.first += pool->cursor;
    ahead.line_count = line_count;
    pool->cursor += size;
    return ahead;
}
