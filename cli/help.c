#include "help.h"

#include <string.h>

void help_print_overview(FILE *stream, const command *const *commands) {
    fputs("Exact samples from the invariant measure of a probabilistic cellular automaton.\n"
          "\n"
          "Usage: epca COMMAND MODEL [OPTIONS]\n"
          "       epca COMMAND --help\n"
          "       epca --version\n"
          "\n"
          "MODEL is a model file or the name of a built-in.\n"
          "\n"
          "Commands:\n",
          stream);
    for (; *commands; commands++)
        fprintf(stream, "  %-10s%s\n", (*commands)->name, (*commands)->summary);
    fputs("\n"
          "Examples:\n"
          "  epca models\n"
          "  epca sample majority --box=-16..16 -n 10\n"
          "  epca sample parallel-ising -p beta=0.3 --torus 256x256 -o ising.png\n"
          "  epca estimate majority -p alpha=0.4 --box=-16..16 --observe 'x[0] == x[1]'\n"
          "\n"
          "Exit codes:\n"
          "  0  Done\n"
          "  1  The machine failed: memory, disk\n"
          "  2  Bad input, or a job past a stated limit\n"
          "  3  No exact answer within the limits\n",
          stream);
}

static void print_option(const option_spec *option) {
    enum { HELP_COLUMN = 30 };
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    width += printf("--%s %s", option->name, option->value ? option->value : "");
    printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void help_print_command(const command *self) {
    printf("%s.\n\nUsage: epca %s %s\n\n%s", self->summary, self->name, self->usage, self->details);
    const char *shown = "";
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const option_spec *option = &option_table[id];
        if (!(command_options(self) & OPTION_BIT(id))) continue;
        const char *title = option_group_title(option->group);
        if (strcmp(title, shown) != 0) printf("\n%s:\n", title);
        shown = title;
        print_option(option);
    }
    printf("\nExamples:\n%s", self->examples);
}
