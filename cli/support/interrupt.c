#include "support/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* Atomic because the handler may run on any thread. */
static atomic_int pending_signal;

static void remember(int number) {
    pending_signal = number;
}

void interrupt_defer(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    /* Without SA_RESTART, so that a write to a stalled pipe gives up. */
    const struct sigaction deferral = {.sa_handler = remember};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        /* nohup and background jobs rely on ignored signals staying so. */
        if (inherited.sa_handler != SIG_IGN) sigaction(signals[i], &deferral, NULL);
    }
}

bool interrupt_pending(void) {
    return pending_signal != 0;
}

void interrupt_deliver(void) {
    int number = pending_signal;
    if (number == 0) return;
    signal(number, SIG_DFL);
    raise(number);
}
