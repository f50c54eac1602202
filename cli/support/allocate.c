#include "support/allocate.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) die("out of memory");
    return memory;
}

char *allocate_text(const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0) die("out of memory");
    return text;
}

void extend_list(char **list, const char *separator, const char *name, const char *value) {
    char *longer = allocate_text("%s%s%s%s%s", *list, **list ? separator : "", name,
                                 *name ? " = " : "", value);
    free(*list);
    *list = longer;
}
