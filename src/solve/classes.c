#include "solve/classes.h"

#include "solve/move.h"
#include "solve/product.h"
#include "solve/searches.h"

#include <math.h>

enum {
    TERMS_PER_MOVE = 64, /* of a product on sets, in the same time */
    FEW_PRODUCTS = 16,
    SURVEYED = 1024
};

#define MOST_PRODUCT_BYTES 0x1p32

/* From configurations spread by the golden ratio. */
static double guess_moves(const epca_chain *chain) {
    double total = 0;
    for (uint64_t i = 0; i < SURVEYED; i++) {
        uint64_t spread = i * UINT64_C(0x9e3779b97f4a7c15) >> 32;
        total += epca_move_guess_count(
            chain, (epca_configuration)(spread * chain->configuration_count >> 32));
    }
    return total / SURVEYED * (double)chain->configuration_count;
}

/* Sets go first, for as long as following every move would take. */
static epca_status search(epca_classes *self, const epca_chain *chain, uint64_t most_work,
                          epca_crew *crew, epca_error *error) {
    epca_schedule schedule;
    epca_schedule_init(&schedule, chain);
    double product_work = schedule.terms / TERMS_PER_MOVE + schedule.tile_terms;
    double products = floor(fmin(guess_moves(chain), (double)most_work) / product_work);
    if (products >= FEW_PRODUCTS &&
        epca_product_bytes(&schedule, EPCA_IN_SETS, 1) <= MOST_PRODUCT_BYTES) {
        EPCA_TRY(epca_search_by_sets(self, &schedule, (uint64_t)products, crew, error));
        if (self->is_complete || (products + 1) * product_work > (double)most_work) return EPCA_OK;
        most_work -= (uint64_t)(products * product_work);
        self->closed.count = 0;
    }
    return epca_search_by_moves(self, chain, most_work, crew, error);
}

static int by_example(const void *left, const void *right) {
    const epca_class *a = left, *b = right;
    return (a->example > b->example) - (a->example < b->example);
}

epca_status epca_classes_search(epca_classes *self, const epca_chain *chain, uint64_t most_work,
                                epca_watch *watch, epca_error *error) {
    size_t count = chain->configuration_count;
    *self = (epca_classes){0};
    if (count > most_work) return EPCA_OK;
    self->is_recurrent = EPCA_NEW(uint8_t, count);
    if (!self->is_recurrent) return EPCA_NO_MEMORY(error);
    EPCA_TRY(search(self, chain, most_work, &(epca_crew){.size = 1, .watch = watch}, error));
    if (self->closed.count > 1)
        qsort(self->closed.items, self->closed.count, sizeof *self->closed.items, by_example);
    return EPCA_OK;
}

void epca_classes_free(epca_classes *self) {
    free(self->closed.items);
    free(self->is_recurrent);
}
