#include "commands/command.h"
#include "formats/columns.h"
#include "support/message.h"

#include <stdio.h>

static void print_parameters(const epca_model *model) {
    size_t count = epca_model_parameter_count(model);
    for (size_t i = 0; i < count; i++) {
        const char *formula = epca_model_parameter_formula(model, i);
        printf("%s%s", i == 0 ? " [" : ", ", epca_model_parameter_name(model, i));
        if (formula) printf("=%s", formula);
    }
    if (count > 0) putchar(']');
}

static epca_status list_models(epca_error *error) {
    int width = 0;
    for (size_t i = 0; epca_builtin_name(i); i++) widen_to_fit(&width, epca_builtin_name(i));
    for (size_t i = 0; epca_builtin_name(i); i++) {
        epca_model *model;
        TRY(epca_model_load(epca_builtin_name(i), &model, error));
        printf("%-*s  %d-D  %s", width, epca_builtin_name(i), epca_model_dimension(model),
               epca_model_description(model));
        print_parameters(model);
        putchar('\n');
        epca_model_free(model);
    }
    return EPCA_OK;
}

static epca_status run(const arguments *args, epca_error *error) {
    if (!args->operand) return list_models(error);
    const char *text;
    TRY(epca_builtin_text(args->operand, &text, error));
    fputs(text, stdout);
    return EPCA_OK;
}

const command models_command = {
    .name = "models",
    .usage = "[NAME]",
    .summary = "List the built-in models, or print one",
    .details = "The list gives each model's dimension and, in brackets, its parameters. With a\n"
               "NAME, prints that model's file, to read or to start your own from.\n",
    .examples = "  epca models\n"
                "  epca models majority > mine.yaml\n",
    .option_groups = GROUP_HELP,
    .run = run,
};
