/* Samples as JSON: the record, then the array that a .npy file would hold. A run that fails leaves
 * the document unclosed, so that no program mistakes it for a result. */
#include "formats/speller.h"
#include "support/allocate.h"

static void *begin(const sample_set *set, FILE *stream) {
    static const char *const openings[EPCA_MAX_DIMENSION] = {"    [", "    [[", "    [[["};
    static const char *const closings[EPCA_MAX_DIMENSION] = {"]", "]]", "]]]"};
    const punctuation marks = {.before_sample = openings[set->window.dimension - 1],
                               .after_sample = closings[set->window.dimension - 1],
                               .between_samples = ",\n",
                               .between_slices = "]],[[",
                               .between_rows = "],[",
                               .between_cells = ","};
    fputs("{\n", stream);
    json_print_members(stream, set->record);
    fputs(",\n  \"samples\": [\n", stream);
    speller *writer = speller_new(set, &marks, stream);
    for (size_t state = 0; state < epca_model_state_count(set->model); state++)
        speller_take_word(writer, state, allocate_text("%zu", state));
    return writer;
}

static void end(void *writer, json_t *outcome) {
    FILE *stream = speller_stream(writer);
    fputs("\n  ],\n", stream);
    json_print_members(stream, outcome);
    fputs("\n}\n", stream);
}

const sample_format json_samples = {
    .begin = begin, .write = speller_write, .end = end, .free = speller_free};
