#include "formats/gnuplot.h"

#include "support/number.h"

#include <epca.h>
#include <string.h>

/* Past so many points, a curve is a line in a band. Past so many curves, no legend would help. */
enum { MOST_MARKERS = 40, MOST_LEGENDS = 20 };

/* Within single quotes gnuplot substitutes nothing. Its SVG writer lets "&#x" through as markup, so
 * a zero-width space breaks that up. */
static void write_text(FILE *stream, const char *before, const char *text) {
    fprintf(stream, "%s '", before);
    for (const char *c = text; *c; c++) {
        fputc((unsigned char)*c < ' ' ? ' ' : *c, stream);
        if (*c == '\'') fputc('\'', stream);
        if (strncmp(c, "&#", 2) == 0) fputs("\u200b", stream);
    }
    fputc('\'', stream);
}

static void write_data(FILE *stream, size_t index, json_t *points) {
    fprintf(stream, "$curve%zu << END\n# x mean low high\n", index);
    for (size_t i = 0; i < json_array_size(points); i++)
        for (size_t column = 0; column < 4; column++) {
            json_t *value = json_array_get(json_array_get(points, i), column);
            fprintf(stream, "%s%c",
                    json_is_number(value) ? number_spell(json_number_value(value)).text : "NaN",
                    column < 3 ? ' ' : '\n');
        }
    fputs("END\n", stream);
}

/* Powers of ten alone would be too few labels for a short axis. */
static void write_log_scale(FILE *stream, char axis, double span) {
    fprintf(stream, "set logscale %c\n", axis);
    if (span < 4)
        fprintf(
            stream,
            "set for [e = -20:20] for [m in '12 15 20 30 40 50 60 80'] %ctics add (m * 10.**e)\n",
            axis);
    else if (span < 1000)
        fprintf(stream, "set for [e = -20:20] %ctics add (2 * 10.**e, 5 * 10.**e)\n", axis);
}

static void write_axes(FILE *stream, const curve_set *set, const char *caption) {
    fputs("set encoding utf8\nset termoption noenhanced\nset border 3 lw 1\n"
          "set tics nomirror out\nset grid lt 1 lw 0.5 lc '#e6e6e6'\nset errorbars 0.6\n"
          "set pointintervalbox 1e-6\nset bmargin 5\nset autoscale noextend\n",
          stream);
    write_text(stream, "set xlabel", set->x_name ? set->x_name : "");
    write_text(stream, "\nset ylabel", *set->y_name || *set->statistic ? set->statistic : "mean");
    write_text(stream, " .", *set->y_name && *set->statistic ? " of " : "");
    write_text(stream, " .", set->y_name);
    write_text(stream, "\nset label 1", caption);
    fputs(" at screen 0.99, 0.025 right font ',7' tc rgb '#666666'\n", stream);
    for (int axis = 0; axis < 2; axis++)
        if (set->is_logarithmic[axis]) write_log_scale(stream, "xy"[axis], set -> span[axis]);
    fputs("set offsets graph 0.03, graph 0.03, graph 0.03, graph 0.03\n", stream);
    size_t curves = json_object_size(set->curves), ticks = json_array_size(set->ticks);
    fputs(curves > 1 && curves <= MOST_LEGENDS
              ? "set key outside right top Left reverse samplen 2\n"
              : "unset key\n",
          stream);
    if (ticks > 0) fprintf(stream, "set xrange [-0.5:%zu.5]\nset xtics (", ticks - 1);
    for (size_t i = 0; i < ticks; i++) fprintf(stream, "'' %zu%s", i, i + 1 < ticks ? ", " : ")\n");
    /* A tick's own label would be read as a format. */
    for (size_t i = 0; i < ticks; i++) {
        write_text(stream, "set label", json_string_value(json_array_get(set->ticks, i)));
        fprintf(stream, " at first %zu, graph 0 center offset 0, -1.4\n", i);
    }
}

static void write_curve(FILE *stream, const curve_set *set, size_t index, const char *legend) {
    static const int MARKERS[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10};
    json_t *points = json_object_get(set->curves, legend);
    char style[32];
    snprintf(style, sizeof style, "lc '#%06x'", (unsigned)epca_curve_color(index));
    bool is_dense = json_array_size(points) > MOST_MARKERS;
    /* On a logarithmic axis, an interval that reaches zero runs to the bottom of the figure. */
    const char *low = set->is_logarithmic[1] ? "($3 > 0 ? $3 : $3 <= 0 ? $2 / 10 : NaN)" : "3";
    if (json_is_number(json_array_get(json_array_get(points, 0), 3)))
        fprintf(stream, "$curve%zu using %s:%s%s:4 with %s %s notitle, \\\n     ", index,
                set->is_logarithmic[0] ? "($1 > 0 ? $1 : NaN)" : "1", is_dense ? "" : "2:", low,
                is_dense ? "filledcurves fs transparent solid 0.25 noborder" : "yerrorbars pt -1",
                style);
    fprintf(stream, "$curve%zu using 1:2 with %s lw 1.3 %s", index,
            is_dense      ? "lines"
            : set->x_name ? "linespoints"
                          : "points",
            style);
    if (!is_dense)
        fprintf(stream, " pt %d ps 0.6", MARKERS[index % (sizeof MARKERS / sizeof *MARKERS)]);
    write_text(stream, " title", legend);
}

void gnuplot_write(FILE *stream, const curve_set *set, const char *caption) {
    const char *legend;
    json_t *points;
    size_t index = 0;
    json_object_foreach(set->curves, legend, points) write_data(stream, index++, points);
    write_axes(stream, set, caption);
    index = 0;
    json_object_foreach(set->curves, legend, points) {
        fputs(index ? ", \\\n     " : "plot ", stream);
        write_curve(stream, set, index++, legend);
    }
    fputc('\n', stream);
}
