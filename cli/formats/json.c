#include "formats/json.h"

#include "support/allocate.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void *allocate_bytes(size_t size) {
    return allocate(size, 1);
}

void json_set_up(void) {
    json_set_alloc_funcs(allocate_bytes, free);
}

json_t *json_text(const char *text) {
    json_t *value = text ? json_string(text) : json_null();
    if (value) return value;
    char *ascii = allocate_text("%s", text);
    for (char *c = ascii; *c; c++)
        if (*c & 0x80) *c = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

json_t *json_unsigned(uint64_t value) {
    return json_integer((json_int_t)value);
}

json_t *json_finite(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void json_put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

double result_number(json_t *result, const char *key) {
    json_t *value = json_object_get(result, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *result_text(json_t *result, const char *key) {
    const char *text = json_string_value(json_object_get(result, key));
    return text ? text : "";
}

static void print_value(FILE *stream, json_t *value);

static void print_members(FILE *stream, json_t *object, const char *separator) {
    const char *key, *before = "";
    json_t *value;
    json_object_foreach(object, key, value) {
        json_t *name = json_text(key);
        fputs(before, stream);
        print_value(stream, name);
        fputs(": ", stream);
        print_value(stream, value);
        json_decref(name);
        before = separator;
    }
}

/* Objects in a list are results, and get a line each. */
static void print_array(FILE *stream, json_t *array) {
    bool tall = json_is_object(json_array_get(array, 0));
    fputs(tall ? "[\n    " : "[", stream);
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i > 0) fputs(tall ? ",\n    " : ", ", stream);
        print_value(stream, json_array_get(array, i));
    }
    fputs(tall ? "\n  ]" : "]", stream);
}

static void print_value(FILE *stream, json_t *value) {
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        fputc('{', stream);
        print_members(stream, value, ", ");
        fputc('}', stream);
        break;
    case JSON_ARRAY: print_array(stream, value); break;
    case JSON_INTEGER: fprintf(stream, "%" PRIu64, (uint64_t)json_integer_value(value)); break;
    case JSON_REAL: fputs(number_spell(json_real_value(value)).text, stream); break;
    default: json_dumpf(value, stream, JSON_ENCODE_ANY);
    }
}

char *json_plain_text(json_t *value) {
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) die("out of memory");
    if (json_is_string(value))
        fputs(json_string_value(value), stream);
    else if (!json_is_null(value))
        print_value(stream, value);
    if (ferror(stream) || fclose(stream) != 0 || !text) die("out of memory");
    return text;
}

void json_print_members(FILE *stream, json_t *object) {
    fputs("  ", stream);
    print_members(stream, object, ",\n  ");
}

void json_print(FILE *stream, json_t *object) {
    fputs("{\n", stream);
    json_print_members(stream, object);
    fputs("\n}\n", stream);
}
