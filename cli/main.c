/* Finds the command, runs it, and turns its status into a message and an exit code. */
#include "cluster.h"
#include "commands/command.h"
#include "formats/json.h"
#include "help.h"
#include "manual.h"
#include "support/interrupt.h"
#include "support/message.h"
#include "support/output.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {
    &sample_command,   &estimate_command, &solve_command,  &check_command,
    &simulate_command, &envelope_command, &models_command, NULL};

static epca_status run_command(const command *chosen, int argc, char **argv, epca_error *error) {
    arguments args;
    epca_status status = arguments_parse(argc, argv, command_options(chosen), &args, error);
    if (status == EPCA_OK && arguments_text(&args, OPTION_HELP))
        help_print_command(chosen);
    else if (status == EPCA_OK &&
             (!cluster_is_follower() || chosen->option_groups & GROUP_LONG_RUNS))
        status = chosen->run(&args, error);
    arguments_free(&args);
    return status;
}

static epca_status dispatch(int argc, char **argv, epca_error *error) {
    if (argc < 1) {
        help_print_overview(stderr, commands);
        return fail(error, EPCA_BAD_INPUT, "no command given");
    }
    const char *word = argv[0];
    for (const command *const *known = commands; *known; known++)
        if (strcmp(word, (*known)->name) == 0) return run_command(*known, argc, argv, error);
    if (strcmp(word, "help") == 0 && argc == 2 && strcmp(argv[1], "help") != 0)
        return dispatch(2, (char *[]){argv[1], "--help", NULL}, error);
    if (strcmp(word, "--version") == 0)
        printf("epca %s\n", epca_version());
    else if (strcmp(word, "--manual") == 0)
        manual_print(commands);
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        help_print_overview(stdout, commands);
    else
        return fail(error, EPCA_BAD_INPUT, "unknown %s '%s'; see 'epca --help'",
                    *word == '-' ? "option" : "command", word);
    return EPCA_OK;
}

/* An output file that took the place of a closed standard stream would receive its text. */
static void occupy_closed_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0) (void)open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv) {
    occupy_closed_streams();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails like a full disk */
    json_set_up();

    epca_error error = {""};
    epca_status status = cluster_join(&error);
    if (status == EPCA_OK) status = dispatch(argc - 1, argv + 1, &error);
    if (status == EPCA_OK) status = flush_standard_output(&error);
    status = cluster_leave(status);
    interrupt_deliver();
    if (status != EPCA_OK) note("%s", error.message);
    return (int)status;
}
