#include "formats/curves.h"

#include "support/allocate.h"
#include "support/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What tells the rows of one point apart, besides the observable. The first two can go across. */
static const char *const INDICES[] = {"time", "distance", "replica"};

static double coordinate(json_t *result, const char *name, bool is_index) {
    return result_number(is_index ? result : json_object_get(result, "parameters"), name);
}

static size_t count_values(json_t *results, const char *name, bool is_index) {
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        double value = coordinate(json_array_get(results, i), name, is_index);
        if (!isnan(value)) json_put(seen, number_spell(value).text, json_null());
    }
    size_t count = json_object_size(seen);
    json_decref(seen);
    return count;
}

static const char *choose_x(json_t *results, json_t *axes, bool *is_index) {
    for (size_t i = 0; i < 2; i++)
        if ((*is_index = count_values(results, INDICES[i], true) > 1)) return INDICES[i];
    const char *longest = NULL;
    for (size_t i = 0, most = 0; i < json_array_size(axes); i++) {
        const char *name = json_string_value(json_array_get(axes, i));
        size_t count = count_values(results, name, false);
        if (count >= most) longest = name, most = count;
    }
    return longest;
}

typedef struct {
    json_t *axes;
    bool x_is_index, names_observable, names_index[sizeof INDICES / sizeof *INDICES];
} legend_plan;

static char *legend_of(const curve_set *self, const legend_plan *plan, json_t *result) {
    char *legend =
        allocate_text("%s", plan->names_observable ? result_text(result, "observable") : "");
    for (size_t i = 0; i < json_array_size(plan->axes); i++) {
        const char *name = json_string_value(json_array_get(plan->axes, i));
        if (plan->x_is_index || strcmp(name, self->x_name) != 0)
            extend_list(&legend, ", ", name,
                        result_text(json_object_get(result, "exact_parameters"), name));
    }
    for (size_t i = 0; i < sizeof INDICES / sizeof *INDICES; i++)
        if (plan->names_index[i])
            extend_list(&legend, ", ", INDICES[i],
                        number_spell(result_number(result, INDICES[i])).text);
    return legend;
}

static void add_point(curve_set *self, const legend_plan *plan, json_t *result) {
    double x = self->x_name ? coordinate(result, self->x_name, plan->x_is_index)
                            : (double)json_array_size(self->ticks);
    double mean = result_number(result, "mean");
    if (isnan(mean)) mean = result_number(result, "value");
    if (isnan(x) || isnan(mean)) return;
    if (!self->x_name) json_array_append(self->ticks, json_object_get(result, "observable"));
    char *legend = legend_of(self, plan, result);
    if (!json_object_get(self->curves, legend)) json_put(self->curves, legend, json_array());
    json_array_append_new(json_object_get(self->curves, legend),
                          json_pack("[ffoo]", x, mean, json_finite(result_number(result, "low")),
                                    json_finite(result_number(result, "high"))));
    free(legend);
}

static int compare_points(const void *first, const void *second) {
    double a = json_number_value(json_array_get(*(json_t *const *)first, 0)),
           b = json_number_value(json_array_get(*(json_t *const *)second, 0));
    return (a > b) - (a < b);
}

static void sort_points(json_t *points) {
    size_t count = json_array_size(points);
    json_t **sorted = allocate(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++) sorted[i] = json_incref(json_array_get(points, i));
    qsort(sorted, count, sizeof(json_t *), compare_points);
    for (size_t i = 0; i < count; i++) json_array_set_new(points, i, sorted[i]);
    free(sorted);
}

/* Logarithms suit values that span a wide range and crowd at its low end. Time 0 may be left out.
 */
static void choose_scales(curve_set *self, bool x_is_index) {
    double least[2] = {INFINITY, INFINITY}, greatest[2] = {0}, sum = 0, count = 0;
    bool *is_positive = self->is_positive;
    is_positive[0] = is_positive[1] = true;
    const char *legend;
    json_t *points;
    json_object_foreach(self->curves, legend, points) {
        for (size_t i = 0; i < json_array_size(points); i++) {
            json_t *point = json_array_get(points, i);
            double x = json_number_value(json_array_get(point, 0));
            if (x_is_index && x == 0) continue;
            sum += x, count++;
            for (size_t axis = 0; axis < 2; axis++) {
                double value = json_number_value(json_array_get(point, axis));
                is_positive[axis] &= value > 0;
                if (value > 0) least[axis] = fmin(least[axis], value);
                greatest[axis] = fmax(greatest[axis], value);
            }
        }
    }
    for (size_t axis = 0; axis < 2; axis++) self->span[axis] = greatest[axis] / least[axis];
    self->is_logarithmic[0] = is_positive[0] && self->span[0] >= 8 &&
                              sum / count - least[0] < 0.42 * (greatest[0] - least[0]);
    self->is_logarithmic[1] = self->is_logarithmic[0] && is_positive[1] && self->span[1] >= 3;
}

curve_set curves_of(json_t *document, const char *x_name) {
    json_t *results = json_object_get(document, "results");
    legend_plan plan = {.axes = json_object_get(document, "sweep")};
    curve_set self = {.x_name = x_name ? x_name : choose_x(results, plan.axes, &plan.x_is_index),
                      .y_name = result_text(json_array_get(results, 0), "observable"),
                      .statistic = result_text(document, "statistic"),
                      .curves = json_object(),
                      .ticks = json_array()};
    for (size_t i = 0; i < sizeof INDICES / sizeof *INDICES; i++)
        plan.names_index[i] =
            self.x_name != INDICES[i] && count_values(results, INDICES[i], true) > 1;
    bool has_several = false;
    for (size_t i = 1; i < json_array_size(results); i++)
        has_several |=
            strcmp(result_text(json_array_get(results, i), "observable"), self.y_name) != 0;
    plan.names_observable = has_several && self.x_name;
    if (has_several || !self.x_name) self.y_name = "";
    for (size_t i = 0; i < json_array_size(results); i++)
        add_point(&self, &plan, json_array_get(results, i));
    const char *legend;
    json_t *points;
    json_object_foreach(self.curves, legend, points) sort_points(points);
    choose_scales(&self, plan.x_is_index);
    return self;
}
