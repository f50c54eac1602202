#include "engine/margins.h"

/* The margin after a row lies next to that before the next row, so one store fills both. Reading
 * some rows ahead keeps the loads clear of those stores. */
static void wrap_narrow_margins(uint8_t *bits, size_t before, size_t period, size_t after,
                                size_t row_count) {
    enum { AHEAD = 32 };
    size_t unit = before + period + after;
    uint64_t before_mask = epca_low_bits(before), after_mask = epca_low_bits(after);
    for (size_t first = 0; first + 1 < row_count; first += AHEAD) {
        size_t count = EPCA_MIN(row_count - 1 - first, (size_t)AHEAD);
        uint64_t margins[AHEAD];
        for (size_t i = 0, row = first * unit; i < count; i++, row += unit)
            margins[i] = (epca_peek(bits, row + before) & after_mask) |
                         (epca_peek(bits, row + unit + period) & before_mask) << after;
        for (size_t i = 0, at = first * unit + before + period; i < count; i++, at += unit) {
            uint16_t pair, mask = (uint16_t)((before_mask << after | after_mask) << at % 8);
            memcpy(&pair, bits + at / 8, sizeof pair);
            pair = (uint16_t)((pair & ~mask) | margins[i] << at % 8);
            memcpy(bits + at / 8, &pair, sizeof pair);
        }
    }
    epca_copy_bits(bits, 0, bits, period, before);
    epca_copy_bits(bits, row_count * unit - after, bits, (row_count - 1) * unit + before, after);
}

static void wrap_planes(epca_board *board, size_t first, size_t end) {
    const epca_system *system = board->spec.system;
    if (system->shape != EPCA_ON_TORUS || board->spec.cone) return;
    size_t unit = board->spec.lanes,
           total = (epca_bounds_index(&board->frame, board->frame.high) + 1) * unit;
    for (int axis = EPCA_LAST_AXIS; axis >= EPCA_MAX_DIMENSION - system->dimension; axis--) {
        size_t before = (size_t)(system->cells.low.at[axis] - board->frame.low.at[axis]) * unit;
        size_t after = (size_t)(board->frame.high.at[axis] - system->cells.high.at[axis]) * unit;
        size_t period = (size_t)epca_bounds_side(&system->cells, axis) * unit;
        unit = before + period + after;
        for (size_t plane = first; plane < end; plane++) {
            uint8_t *bits = epca_board_plane(board, plane);
            if (board->spec.lanes == 1 && before + after <= 8 && unit < total) {
                wrap_narrow_margins(bits, before, period, after, total / unit);
                continue;
            }
            epca_copy_strided(bits, 0, period, before, unit, total / unit);
            epca_copy_strided(bits, before + period, before, after, unit, total / unit);
        }
    }
}

/* A pinned cell's local map is constant. Its words follow from that, and its throws go unread. */
static bool pinned_bit(const epca_format *format, size_t plane, unsigned state, bool *bit) {
    size_t first_map = epca_first_map_plane(format),
           first_digit = epca_first_trajectory_plane(format);
    if (plane >= first_digit)
        *bit = state >> (plane - first_digit) & 1;
    else if (plane < format->state_count)
        *bit = plane == state;
    else if (plane >= first_map && format->word_count > 0)
        *bit = state >> (plane - first_map) % EPCA_MAX(epca_digits_for(format->state_count), 1) & 1;
    else
        return false;
    return true;
}

static void put_pin(epca_board *board, epca_pin pin, size_t first, size_t end) {
    epca_bounds cells = epca_run_bounds(pin.cells);
    if (!epca_bounds_clip(&cells, &board->frame)) return;
    epca_row row = epca_board_take(
        board, &(epca_run){cells.low, (size_t)epca_bounds_side(&cells, EPCA_LAST_AXIS)});
    bool bit;
    for (size_t plane = first; plane < end; plane++)
        if (pinned_bit(board->format, plane, pin.state, &bit))
            epca_fill_bits(epca_board_plane(board, plane), row.cell * board->spec.lanes,
                           row.length * board->spec.lanes, bit);
}

/* A cone lies within one period of a torus, and a pin's run may cross the end of that. */
static void put_pins(epca_board *board, size_t first, size_t end) {
    const epca_system *system = board->spec.system;
    for (size_t i = 0; i < system->pins.count; i++) {
        epca_pin pin = system->pins.items[i];
        if (system->shape == EPCA_ON_TORUS && board->spec.cone) {
            epca_bounds period = epca_period_from(&system->cells, board->frame.low);
            pin.cells.start = epca_bounds_wrap(&period, pin.cells.start);
            put_pin(board, pin, first, end);
            pin.cells.start.at[EPCA_LAST_AXIS] -= epca_bounds_side(&period, EPCA_LAST_AXIS);
        }
        put_pin(board, pin, first, end);
    }
}

void epca_pin_and_wrap(epca_board *board) {
    put_pins(board, 0, board->plane_count);
    wrap_planes(board, 0, board->plane_count);
}

void epca_wrap_torus(epca_board *board) {
    wrap_planes(board, 0, board->plane_count);
}

void epca_fill_margins(epca_board *board, size_t first, size_t end) {
    size_t plane_bytes = board->boundary_lines * EPCA_LINE_BYTES, lanes = board->spec.lanes;
    put_pins(board, first, end);
    wrap_planes(board, first, end);
    for (size_t i = 0, drawn = 0; i < board->boundary.count; i++) {
        const epca_row *row = &board->boundary.items[i];
        for (size_t plane = first; plane < end; plane++)
            epca_copy_bits(epca_board_plane(board, plane), row->cell * lanes,
                           board->boundary_planes + plane * plane_bytes, drawn,
                           row->length * lanes);
        drawn += row->length * lanes;
    }
}
