/* Finds a model's text, among the built-ins or on disk. */
#include "model/model.h"

#include <errno.h>
#include <stdio.h>

enum { READ_SIZE = 1 << 16 };

static const struct {
    const char *name, *text;
} BUILTINS[] = {
#include "builtins.inc" /* made from models/ by the build */
};

typedef EPCA_ARRAY(char) text_buffer;

const char *epca_builtin_name(size_t index) {
    return index < EPCA_LENGTH(BUILTINS) ? BUILTINS[index].name : NULL;
}

static void suggest_builtin(const char *name, epca_error *error) {
    epca_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < EPCA_LENGTH(BUILTINS); i++)
        epca_suggestion_offer(&suggestion, BUILTINS[i].name);
    epca_suggestion_append(&suggestion, error);
}

epca_status epca_builtin_text(const char *name, const char **text, epca_error *error) {
    for (size_t i = 0; i < EPCA_LENGTH(BUILTINS); i++) {
        if (strcmp(name, BUILTINS[i].name) != 0) continue;
        *text = BUILTINS[i].text;
        return EPCA_OK;
    }
    epca_error_write(error, NULL, "unknown built-in model '%.80s'", name);
    suggest_builtin(name, error);
    return EPCA_BAD_INPUT;
}

static epca_status read_all(FILE *file, const char *path, text_buffer *text, epca_error *error) {
    do {
        if (!EPCA_RESERVE(text, text->count + READ_SIZE)) return EPCA_NO_MEMORY(error);
        text->count += fread(text->items + text->count, 1, READ_SIZE, file);
        if (ferror(file)) return EPCA_REFUSE(error, "%.400s: %s", path, strerror(errno));
        if (text->count > (size_t)EPCA_MAX_FILE_MEGABYTES << 20)
            return EPCA_REFUSE(error, "%.400s: a model file may have %d MiB at most", path,
                               EPCA_MAX_FILE_MEGABYTES);
    } while (!feof(file));
    return EPCA_OK;
}

epca_status epca_model_load(const char *name_or_path, epca_model **model, epca_error *error) {
    *model = NULL;
    const char *builtin;
    if (epca_builtin_text(name_or_path, &builtin, NULL) == EPCA_OK)
        return epca_model_parse(builtin, strlen(builtin), name_or_path, model, error);
    FILE *file = fopen(name_or_path, "rbe");
    if (!file && errno != ENOENT)
        return EPCA_REFUSE(error, "%.400s: %s", name_or_path, strerror(errno));
    if (!file) {
        epca_error_write(error, NULL, "%.400s: no such file or built-in model", name_or_path);
        suggest_builtin(name_or_path, error);
        return EPCA_BAD_INPUT;
    }
    text_buffer text = {0};
    epca_status status = read_all(file, name_or_path, &text, error);
    fclose(file);
    if (status == EPCA_OK)
        status = epca_model_parse(text.items, text.count, name_or_path, model, error);
    free(text.items);
    return status;
}
