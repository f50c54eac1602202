#include "formats/facts.h"

#include <stdlib.h>

void print_fact(const char *before, json_t *document, const char *key) {
    json_t *value = json_object_get(document, key);
    if (!value) return;
    char *text = json_plain_text(value);
    printf("%s%s", before, text);
    free(text);
}

void print_model_and_domain(json_t *document) {
    json_t *result = json_array_get(json_object_get(document, "results"), 0);
    const char *name;
    json_t *formula;
    print_fact("model    ", document, "model");
    json_object_foreach(json_object_get(result, "exact_parameters"), name, formula) {
        if (json_is_string(formula)) printf(", %s = %s", name, json_string_value(formula));
    }
    print_fact(", update probability ", document, "update_probability");
    print_fact("\ndomain   ", document, "domain");
    print_fact(", boundary ", document, "boundary");
    print_fact(", window ", document, "window");
}
