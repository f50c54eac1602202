#include "options.h"

#include <stdio.h>

const option_spec option_table[OPTION_COUNT] = {
    [OPTION_PARAMETER] = {GROUP_MODEL, "parameter", "NAME=VALUE",
                          "Set a parameter (number or formula); repeatable", .letter = 'p',
                          .repeatable = true},
    [OPTION_UPDATE_PROBABILITY] = {GROUP_MODEL, "update-probability", "A",
                                   "Apply the rule with probability A, else stay",
                                   .reads_parameters = true},
    [OPTION_WHERE] = {GROUP_SWEEP, "where", "FORMULA", "Keep only the points where this holds",
                      .reads_parameters = true},
    [OPTION_RING] = {GROUP_DOMAIN, "ring", "N", "The cells 0 to N-1, periodic",
                     .reads_parameters = true},
    [OPTION_TORUS] = {GROUP_DOMAIN, "torus", "AxB[xC]", "Periodic on each axis; also A,B[,C]",
                      .reads_parameters = true},
    [OPTION_BOX] = {GROUP_DOMAIN, "box", "A..B[,C..D...]",
                    "These cells, ends included, inside a boundary", .reads_parameters = true},
    [OPTION_BOUNDARY] = {GROUP_DOMAIN, "boundary", "LAW",
                         "Of a box: uniform (default), STATE or P0,P1,...",
                         .reads_parameters = true},
    [OPTION_GRAPH] = {GROUP_DOMAIN, "graph", "FILE",
                      .help = "The nodes of an edge list: 'U V [WEIGHT]' a line"},
    [OPTION_DIRECTED] = {GROUP_DOMAIN, "directed", .help = "Along the edge 'U V', only V reads U"},
    [OPTION_NODES] = {GROUP_DOMAIN, "nodes", "FILE",
                      .help = "A table of each node's own parameters: node,h"},
    [OPTION_PIN] = {GROUP_DOMAIN, "pin", "CELL=STATE",
                    "Hold a cell fixed, free of noise; repeatable", .repeatable = true,
                    .reads_parameters = true},
    [OPTION_WINDOW] = {GROUP_DOMAIN, "window", "A..B[,C..D...]",
                       "The cells to use (default: all, or Z^d's origin)",
                       .reads_parameters = true},
    [OPTION_SAMPLES] = {GROUP_SAMPLING, "samples", "N", "How many samples, such as 500 or 1e6",
                        .letter = 'n'},
    [OPTION_SEED] = {GROUP_SAMPLING, "seed", "N",
                     .help = "0 to 2^64-1 (default: drawn and reported)"},
    [OPTION_METHOD] = {GROUP_SAMPLING, "method", "NAME",
                       .help = "auto (default), envelope, pairs, sets..."},
    [OPTION_MAX_DEPTH] = {GROUP_SAMPLING, "max-depth", "T",
                          .help = "Search at most T steps into the past"},
    [OPTION_MAX_TIME] = {GROUP_SAMPLING, "max-time", "SECONDS", .help = "Give up after this long"},
    [OPTION_SOLVER] = {GROUP_SOLVING, "solver", "NAME",
                       .help = "auto (default), krylov, elimination or rational"},
    [OPTION_RATIONAL] = {GROUP_SOLVING, "rational", .help = "Exact fractions: --solver rational"},
    [OPTION_COUPLING] = {GROUP_ENVELOPE, "coupling", "NAME",
                         .help = "Beyond two states: gathered (default) or ordered"},
    [OPTION_TABLE] = {GROUP_ENVELOPE, "table", .help = "A plain table instead of a model file"},
    [OPTION_START] = {GROUP_FORWARD, "start", "START", "The cells at time 0 (default: random)",
                      .reads_parameters = true},
    [OPTION_SET] = {GROUP_FORWARD, "set", "CELL=STATE",
                    "Then change a cell or a region; repeatable", .repeatable = true,
                    .reads_parameters = true},
    [OPTION_STEPS] = {GROUP_FORWARD, "steps", "T", .help = "The last time (default: 100)"},
    [OPTION_FROM] = {GROUP_FORWARD, "from", "T", .help = "The first time to look at (default: 0)"},
    [OPTION_EVERY] = {GROUP_FORWARD, "every", "K", .help = "Look at every K-th time (default: 1)"},
    [OPTION_PER_DECADE] = {GROUP_FORWARD, "per-decade", "K",
                           .help = "Look at K times to each factor of ten"},
    [OPTION_EACH] = {GROUP_FORWARD, "each", .help = "A series for each replica, not their mean"},
    [OPTION_BURN_IN] = {GROUP_FORWARD, "burn-in", "T",
                        .help = "Average over the times from T on; not exact"},
    [OPTION_UNTIL] = {GROUP_FORWARD, "until", "FORMULA", "Give the time at which this first holds",
                      .reads_parameters = true},
    [OPTION_GIVEN] = {GROUP_FORWARD, "given", "FORMULA", "Count a replica only while this holds",
                      .reads_parameters = true},
    [OPTION_OBSERVE] = {GROUP_OBSERVABLES, "observe", "FORMULA",
                        "Find the mean of this formula; repeatable", .repeatable = true,
                        .reads_parameters = true},
    [OPTION_LEVEL] = {GROUP_STATISTICS, "level", "L",
                      .help = "Confidence of the intervals (default: 0.95)"},
    [OPTION_CORRELATION] = {GROUP_ESTIMATING, "correlation", "D",
                            .help = "Each observable's covariance, at distances 0 to D"},
    [OPTION_ALONG] = {GROUP_ESTIMATING, "along", "A[,B[,C]]",
                      "The step of distance (default: 1,0,0)", .reads_parameters = true},
    [OPTION_FOLLOW] = {GROUP_ESTIMATING, "follow", "T",
                       .help = "Average each sample over T further steps"},
    [OPTION_EFFORT] = {GROUP_CHECKING, "effort", "E",
                       .help = "Multiply the limits on work by E (default: 1)"},
    [OPTION_THREADS] = {GROUP_MACHINE, "threads", "N",
                        .help = "Never changes the results (default: all cores)"},
    [OPTION_CHECKPOINT] = {GROUP_LONG_RUNS, "checkpoint", "FILE",
                           .help = "Save here, and resume from here"},
    [OPTION_OUTPUT] = {GROUP_FILE, "output", "FILE", "Write a file; its extension is the format",
                       .letter = 'o'},
    [OPTION_JSON] = {GROUP_JSON, "json", .help = "Print JSON instead of readable text"},
    [OPTION_PLOT] = {GROUP_PLOT, "plot", "FILE", .help = "Draw the means: .svg, .png, .pdf or .gp"},
    [OPTION_PLOT_X] = {GROUP_PLOT, "plot-x", "NAME",
                       .help = "Against this parameter (default: the longest)"},
    [OPTION_LOG] = {GROUP_PLOT, "log", "AXES",
                    .help = "Logarithmic: x, y, xy or none (default: chosen)"},
    [OPTION_HELP] = {GROUP_HELP, "help", .help = "Show this help", .letter = 'h'},
};

option_set options_in(unsigned groups) {
    option_set options = 0;
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].group & groups) options |= OPTION_BIT(id);
    return options;
}

const char *option_group_title(option_group group) {
    switch (group) {
    case GROUP_MODEL: return "Model";
    case GROUP_DOMAIN: return "Domain (default: the infinite lattice Z^d, or the listed cells)";
    case GROUP_SAMPLING: return "Sampling";
    case GROUP_SOLVING: return "Solving";
    case GROUP_OBSERVABLES: return "Observables";
    case GROUP_SWEEP: return "Sweeps (-p NAME=A,B,C or FROM:TO:STEP or FROM:TO:*FACTOR)";
    case GROUP_LONG_RUNS: return "Long runs (mpirun shares them out)";
    case GROUP_PLOT: return "Figures";
    case GROUP_MACHINE: return "Machine";
    case GROUP_FORWARD: return "Forward runs";
    case GROUP_ESTIMATING:
    case GROUP_STATISTICS: return "Statistics";
    case GROUP_CHECKING: return "Checking";
    case GROUP_ENVELOPE: return "Envelope";
    case GROUP_FILE:
    case GROUP_JSON:
    case GROUP_OUTPUT: return "Output";
    case GROUP_HELP: break;
    }
    return "Help";
}

option_label option_label_of(option_id id) {
    const option_spec *option = &option_table[id];
    option_label label;
    if (option->letter)
        snprintf(label.text, sizeof label.text, "-%c", option->letter);
    else
        snprintf(label.text, sizeof label.text, "--%s", option->name);
    return label;
}
