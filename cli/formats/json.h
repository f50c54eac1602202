/* JSON on top of Jansson, with exact numbers. Jansson alone has no integers past 2^63 - 1, and
 * prints all reals at one precision, which either spoils 0.45 or rounds the others. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Makes Jansson end the command when memory runs out, so that no call to it needs a check. */
void json_set_up(void);

/* null for NULL. A file's name need not be UTF-8; if it is not, its odd bytes become '?'. */
json_t *json_text(const char *text);

/* The only kind of integer that json_print knows. */
json_t *json_unsigned(uint64_t value);

/* null for NaN and the infinities. */
json_t *json_finite(double value);

/* Gives `value` to the object. */
void json_put(json_t *object, const char *key, json_t *value);

/* NaN unless the member is a number. */
double result_number(json_t *result, const char *key);

/* Empty unless the member is a string. */
const char *result_text(json_t *result, const char *key);

/* A string without its quotes, null as "", and anything else as JSON. Free the result. */
char *json_plain_text(json_t *value);

/* Prints an object's members, one a line, without braces or a final line break. */
void json_print_members(FILE *stream, json_t *object);

/* Prints an object as a whole document. */
void json_print(FILE *stream, json_t *object);

#endif
