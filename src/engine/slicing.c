#include "engine/slicing.h"

/* Work is counted in gates times lines, with allowances for the rest. */
enum {
    SLICE_OVERHEAD_LINES = 4,
    WORK_PER_THROW_PLANE = 10,
    WORK_PER_RECKONING_STEP = 100,
    WORK_PER_LOOKUP = 200, /* and plane */
    WORK_PER_ROW = 20,
    WORK_PER_STEP = 100,
    BRIDGED_LINES = 2 /* a gap this short costs less than a new slice */
};

static size_t work_of(const epca_program *program) {
    return program->gates.count + program->inputs.count / 2;
}

static size_t line_work(const epca_board *board, uint32_t kind) {
    const epca_system *system = board->spec.system;
    if (kind == EPCA_RECKONED)
        return WORK_PER_RECKONING_STEP * system->scales.reckoning.steps.count;
    const epca_die *die = epca_board_die(board, kind);
    return (epca_is_looked_up(&system->kinds.items[kind], board->spec.bound)
                ? WORK_PER_LOOKUP * board->plane_count
                : 0) +
           work_of(epca_board_update(board, kind)) + work_of(epca_board_block_update(board)) +
           WORK_PER_THROW_PLANE * epca_die_plane_count(die) +
           (die->level_count > 0 ? die->levels[0].program.gates.count : 0);
}

/* Cuts the lines into equal slices at the end of the stint. */
static void add_slices(epca_board *board, epca_stint *stint, epca_slice lines) {
    size_t count = epca_divide_up(lines.line_count, EPCA_SLICE_LINES);
    if (count == 0) return;
    stint->count += count;
    stint->line_count += lines.line_count;
    stint->work +=
        (double)((lines.line_count + count * SLICE_OVERHEAD_LINES) * line_work(board, lines.kind));
    size_t shortest = lines.line_count / count, longer = lines.line_count % count;
    for (size_t i = 0; i < count; i++, lines.line += lines.line_count) {
        lines.line_count = shortest + (i < longer);
        board->slices.items[board->slices.count++] = lines;
    }
}

/* Extends the open lines to those from `first` to before `end`, or slices them and opens those. */
static void cover(epca_board *board, epca_stint *stint, epca_slice *open, size_t first,
                  size_t end) {
    if (open->line_count == 0 || first > open->line + open->line_count + BRIDGED_LINES) {
        add_slices(board, stint, *open);
        open->line = first;
    }
    open->line_count = end - open->line;
}

void epca_slice_rows(epca_board *board) {
    board->slices.count = 0;
    board->whole = (epca_stint){.work = WORK_PER_STEP + WORK_PER_ROW * (double)board->rows.count};
    epca_slice open = {0};
    for (const epca_row *row = board->rows.items; row < board->rows.items + board->rows.count;
         row++)
        cover(board, &board->whole, &open, row->cell * board->spec.lanes / EPCA_LINE_BITS,
              epca_lines_for(board, row->cell + row->length));
    add_slices(board, &board->whole, open);
}

/* ---- Sweeps ---- */

enum { SPELLED_CELLS = 1 << 12 };

/* `turns` has a word to spare. */
static void mask_cells(epca_board *board, size_t cell, const uint8_t *turns, size_t count) {
    size_t lanes = board->spec.lanes;
    for (size_t i = 0; lanes > 1 && i < count; i++)
        memset(epca_board_mask(board, turns[i]) + (cell + i) * lanes / 8, 0xff, lanes / 8);
    for (size_t turn = 0; lanes == 1 && turn < epca_turn_count(board->spec.system); turn++) {
        for (size_t done = 0; done < count; done += EPCA_PEEK_BITS) {
            size_t length = EPCA_MIN(count - done, (size_t)EPCA_PEEK_BITS);
            uint64_t bits = 0;
            for (size_t i = 0; i < length; i += 8) {
                uint64_t differences =
                    (epca_load_word(turns + done + i) ^ turn * 0x0101010101010101) &
                    0x7f7f7f7f7f7f7f7f;
                bits |= epca_bytes_to_bits(~(differences + 0x7f7f7f7f7f7f7f7f) >> 7) << i;
            }
            epca_poke(epca_board_mask(board, turn), cell + done, bits, length);
        }
    }
}

static void paint_masks(epca_board *board) {
    uint8_t turns[SPELLED_CELLS + 8] = {0};
    for (const epca_row *row = board->rows.items; row < board->rows.items + board->rows.count;
         row++) {
        for (size_t done = 0; done < row->length; done += SPELLED_CELLS) {
            epca_run run = {row->start, EPCA_MIN(row->length - done, (size_t)SPELLED_CELLS)};
            run.start.at[EPCA_LAST_AXIS] += (int64_t)done;
            epca_coloring_spell(&board->spec.system->coloring, run, turns);
            mask_cells(board, row->cell + done, turns, run.length);
        }
    }
}

/* The seam of a torus with an odd side has turns of its own, with few cells. */
static bool slice_mask(epca_board *board, size_t turn) {
    static const uint8_t EMPTY[EPCA_LINE_BYTES];
    size_t lines = board->plane_bytes / EPCA_LINE_BYTES;
    if (!EPCA_RESERVE(&board->slices, board->slices.count + lines / (BRIDGED_LINES + 1) + 1))
        return false;
    epca_stint *stint = &board->turns[turn];
    *stint = (epca_stint){.first = board->slices.count,
                          .work = WORK_PER_STEP + WORK_PER_ROW * (double)board->rows.count};
    epca_slice open = {0};
    for (size_t line = 0; line < lines; line++)
        if (memcmp(epca_board_mask(board, turn) + line * EPCA_LINE_BYTES, EMPTY, sizeof EMPTY) != 0)
            cover(board, stint, &open, line, line + 1);
    add_slices(board, stint, open);
    return true;
}

bool epca_slice_turns(epca_board *board) {
    size_t count = epca_turn_count(board->spec.system);
    board->masks = epca_allocate_lines(count * board->plane_bytes / EPCA_LINE_BYTES);
    if (!board->masks) return false;
    memset(board->masks, 0, count * board->plane_bytes);
    paint_masks(board);
    if (board->spec.cone) return true;
    board->turns = EPCA_NEW(epca_stint, count);
    for (size_t turn = 0; turn < count; turn++)
        if (!board->turns || !slice_mask(board, turn)) return false;
    return true;
}

/* ---- Listed cells ---- */

static size_t gathering_work(const epca_board *board, size_t index) {
    const epca_system *system = board->spec.system;
    const epca_group *group = &system->list.groups.items[index];
    size_t reads = board->first_sources[index + 1] - board->first_sources[index];
    for (size_t i = 0; group->kind == EPCA_RECKONED && i < group->count; i++)
        reads += epca_graph_degree(system->graph, group->members[i]) * board->spec.lanes / 8;
    return reads * board->plane_count;
}

bool epca_slice_groups(epca_board *board) {
    const epca_system *system = board->spec.system;
    board->turns = EPCA_NEW(epca_stint, epca_turn_count(system));
    for (uint32_t i = 0; board->turns && i < system->list.groups.count; i++) {
        const epca_group *group = &system->list.groups.items[i];
        epca_stint *stint = &board->turns[group->turn];
        if (stint->count == 0)
            *stint = (epca_stint){.first = board->slices.count, .work = WORK_PER_STEP};
        add_slices(board, stint,
                   (epca_slice){epca_lines_for(board, board->rows.items[i].cell),
                                epca_lines_for(board, group->count), group->kind, i});
        stint->work += (double)gathering_work(board, i);
    }
    return board->turns;
}
