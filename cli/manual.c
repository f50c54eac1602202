#include "manual.h"

#include <stdio.h>

/* A line that began with a dot or a quote would be a request, and a bare hyphen would not paste. */
static void print_text(const char *before, const char *text) {
    printf("%s\\&", before);
    for (const char *c = text; *c; c++) {
        const char *escaped = *c == '\\' ? "\\e" : *c == '-' ? "\\-" : *c == '\'' ? "\\(aq" : NULL;
        if (escaped)
            fputs(escaped, stdout);
        else
            putchar(*c);
        if (*c == '\n' && c[1]) fputs("\\&", stdout);
    }
}

static void print_option(const option_spec *option) {
    fputs(".TP\n\\fB", stdout);
    if (option->letter) printf("\\-%c, ", option->letter);
    print_text("\\-\\-", option->name);
    print_text("\\fR ", option->value ? option->value : "");
    print_text("\n", option->help);
    putchar('\n');
}

static void print_command(const command *self) {
    printf(".SS \"epca %s %s\"\n", self->name, self->usage);
    print_text("", self->summary);
    print_text(".\n", self->details);
    for (option_id id = 0; id < OPTION_HELP; id++)
        if (command_options(self) & OPTION_BIT(id)) print_option(&option_table[id]);
    print_text(".PP\n.EX\n", self->examples);
    puts(".EE");
}

void manual_print(const command *const *commands) {
    printf(".TH EPCA 1 \"\" \"epca %s\"\n.SH NAME\n"
           "epca \\- exact samples of probabilistic cellular automata\n"
           ".SH SYNOPSIS\n.B epca\n.I COMMAND MODEL\n.RI [ OPTIONS ]\n.SH COMMANDS\n",
           epca_version());
    for (; *commands; commands++) print_command(*commands);
    puts(".SH ENVIRONMENT\n"
         ".TP\n.B EPCA_ISA\nCaps the instruction set: portable, avx2 or avx512.\n"
         ".TP\n.B EPCA_MPI\nWith the value off, each process that mpirun starts runs its own job.\n"
         ".SH \"EXIT STATUS\"\n"
         "0 if done; 1 if the machine failed; 2 for bad input, or a job past a stated limit; 3 if\n"
         "there is no exact answer.\n"
         ".SH \"SEE ALSO\"\nThe manual, in share/doc/epca.");
}
