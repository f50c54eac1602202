#include "parameters.h"

#include "support/allocate.h"

#include <stdlib.h>
#include <string.h>

static epca_status split(const char *text, epca_setting *result, epca_error *error) {
    const char *name = text + strspn(text, " ");
    size_t length = strcspn(name, " =");
    const char *equals = name + length + strspn(name + length, " ");
    result->name = allocate_text("%.*s", (int)length, name);
    result->values = *equals == '=' ? equals + 1 + strspn(equals + 1, " ") : "";
    if (!*result->name || !*result->values)
        return fail(error, EPCA_BAD_INPUT, "-p needs NAME=VALUE, not '%s'", text);
    return EPCA_OK;
}

static bool options_mention(const arguments *args, const char *name) {
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (!option_table[id].reads_parameters) continue;
        for (size_t i = 0; i < args->given[id].count; i++)
            if (epca_formula_mentions(args->given[id].items[i], name)) return true;
    }
    return false;
}

static bool others_mention(const epca_setting *all, size_t count, size_t chosen) {
    for (size_t i = 0; i < count; i++)
        if (i != chosen && epca_formula_mentions(all[i].values, all[chosen].name)) return true;
    return false;
}

static epca_status declare(const arguments *args, epca_setting *all, epca_model *model,
                           epca_error *error) {
    const text_list *given = &args->given[OPTION_PARAMETER];
    for (size_t i = 0; i < given->count; i++) {
        TRY(split(given->items[i], &all[i], error));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(all[earlier].name, all[i].name) == 0)
                return fail(error, EPCA_BAD_INPUT, "-p sets '%s' twice", all[i].name);
    }

    for (size_t i = 0; i < given->count; i++)
        if (options_mention(args, all[i].name) || others_mention(all, given->count, i))
            TRY(epca_model_add_parameter(model, all[i].name, error));

    return EPCA_OK;
}

epca_status parameters_apply(const arguments *args, epca_model *model, epca_sweep **sweep,
                             epca_error *error) {
    size_t count = args->given[OPTION_PARAMETER].count;
    epca_setting *all = allocate(count, sizeof *all);
    epca_status status = declare(args, all, model, error);
    if (status == EPCA_OK)
        status =
            epca_sweep_new(model, all, count, arguments_text(args, OPTION_WHERE), sweep, error);
    for (size_t i = 0; i < count; i++) free((char *)all[i].name);
    free(all);
    return status;
}
