/* Failures, and what the command says on standard error. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <epca.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/* Passes a failure up to the caller. Only for functions with nothing to free. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        epca_status tried = (call);                                                                \
        if (tried != EPCA_OK) return tried;                                                        \
    } while (0)

/* Explains a failure in `error` and returns `status`. */
PRINTF_LIKE(3) epca_status fail(epca_error *error, epca_status status, const char *format, ...);

PRINTF_LIKE(1) void note(const char *format, ...);

void silence_notes(bool silent);

/* Exits with EPCA_SYSTEM_ERROR, for failures that no caller could mend. */
_Noreturn void die(const char *cause);

#endif
