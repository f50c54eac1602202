/* A figure as a script for gnuplot, with its data inside. */
#ifndef CLI_GNUPLOT_H
#define CLI_GNUPLOT_H

#include "formats/curves.h"

/* The caption is one line in small print. The script leaves the terminal to its reader. */
void gnuplot_write(FILE *stream, const curve_set *set, const char *caption);

#endif
