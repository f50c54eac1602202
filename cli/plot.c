#include "plot.h"

#include "cluster.h"
#include "formats/facts.h"
#include "formats/gnuplot.h"
#include "support/allocate.h"
#include "support/output.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct figure_format {
    const char *extension, *terminal;
} FORMATS[] = {
    {".svg", "svg size 640,420 font 'sans-serif,13' background 'white'"},
    {".png", "pngcairo size 1800,1200 font 'sans,11' fontscale 2.6 linewidth 3 pointscale 3.5"},
    {".pdf", "pdfcairo size 6,4 font 'sans,13'"},
    {".gp", NULL},
};

static const struct figure_format *format_of(const char *path) {
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++)
        if (path_has_extension(path, FORMATS[i].extension)) return &FORMATS[i];
    return NULL;
}

/* Runs a script, which is an open file, and sends what it draws to another. */
static epca_status run_gnuplot(FILE *script, FILE *figure, epca_error *error) {
    if (fflush(script) != 0 || ferror(script))
        return fail(error, EPCA_SYSTEM_ERROR, "cannot write for gnuplot: %s", strerror(errno));
    rewind(script);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(figure), STDOUT_FILENO);
    pid_t child;
    int ending = 1,
        failure = posix_spawnp(&child, "gnuplot", &streams, NULL,
                               (char *[]){"gnuplot", "--default-settings", NULL}, environ);
    posix_spawn_file_actions_destroy(&streams);
    if (failure)
        return fail(error, EPCA_SYSTEM_ERROR,
                    "--plot needs gnuplot (%s). On Debian or Ubuntu, install gnuplot-nox; or name "
                    "a .gp file, to draw it elsewhere.",
                    strerror(failure));
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR) continue;
    return ending == 0 ? EPCA_OK
                       : fail(error, EPCA_SYSTEM_ERROR, "gnuplot could not draw the figure");
}

/* With no curves, only tries the terminal. */
static epca_status draw(const char *terminal, const curve_set *set, const char *caption,
                        FILE *figure, epca_error *error) {
    FILE *script = terminal ? tmpfile() : figure;
    if (!script)
        return fail(error, EPCA_SYSTEM_ERROR, "cannot write for gnuplot: %s", strerror(errno));
    if (terminal) fprintf(script, "set terminal %s\n", terminal);
    if (set) gnuplot_write(script, set, caption);
    if (!terminal) return EPCA_OK;
    epca_status status = run_gnuplot(script, figure, error);
    fclose(script);
    return status;
}

static bool is_axis(const request *asked, const char *name) {
    for (size_t i = 0; i < epca_sweep_axis_count(asked->sweep); i++)
        if (strcmp(name, request_axis_name(asked, i)) == 0) return true;
    return false;
}

epca_status plot_prepare(const request *asked, epca_error *error) {
    const arguments *args = asked->args;
    const char *path = arguments_text(args, OPTION_PLOT), *log = arguments_text(args, OPTION_LOG),
               *x_name = arguments_text(args, OPTION_PLOT_X);
    if (!path)
        return log || x_name ? fail(error, EPCA_BAD_INPUT, "--log and --plot-x need --plot")
                             : EPCA_OK;
    if (!format_of(path))
        return arguments_reject(args, OPTION_PLOT, "a name that ends in .svg, .png, .pdf or .gp",
                                error);
    if (log && strcmp(log, "none") != 0 && (!*log || !strstr("xy", log)))
        return arguments_reject(args, OPTION_LOG, "x, y, xy or none", error);
    if (x_name && !is_axis(asked, x_name))
        return arguments_reject(args, OPTION_PLOT_X, "a parameter that -p sweeps", error);
    if (cluster_is_follower() || path_is_special(path)) return EPCA_OK;
    output file;
    epca_status status = output_open(&file, path, error);
    if (status == EPCA_OK) status = draw(format_of(path)->terminal, NULL, NULL, file.stream, error);
    output_close(&file);
    return status;
}

static char *caption_of(json_t *document) {
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) die("out of memory");
    write_model_and_domain(stream, document, "", "; ");
    double level = result_number(document, "level");
    if (!isnan(level)) fprintf(stream, "; %.12g%% intervals", 100 * level);
    write_fact(stream, "; seed ", document, "seed");
    write_fact(stream, "; epca ", document, "version");
    if (fclose(stream) != 0 || !text) die("out of memory");
    return text;
}

epca_status plot_write(const arguments *args, json_t *document, epca_error *error) {
    const char *path = arguments_text(args, OPTION_PLOT), *log = arguments_text(args, OPTION_LOG);
    if (!path) return EPCA_OK;
    curve_set set = curves_of(document, arguments_text(args, OPTION_PLOT_X));
    for (int axis = 0; log && axis < 2; axis++) set.is_logarithmic[axis] = strchr(log, "xy"[axis]);
    for (int axis = 0; axis < 2; axis++)
        if (set.is_logarithmic[axis] && !set.is_positive[axis])
            note("the logarithmic %c axis leaves out the points that are not positive", "xy"[axis]);
    char *caption = caption_of(document);
    output file = {0};
    epca_status status = EPCA_OK;
    if (json_object_size(set.curves) == 0) {
        note("there is no mean to draw, so %s is not written", path);
    } else {
        status = output_open(&file, path, error);
        if (status == EPCA_OK)
            status = draw(format_of(path)->terminal, &set, caption, file.stream, error);
        if (status == EPCA_OK) status = output_commit(&file, error);
    }
    output_close(&file);
    free(caption);
    curves_free(&set);
    return status;
}
