#include "base/array.h"

#include <sys/mman.h>

void *epca_array_grow(void *items, size_t item_size, size_t needed, size_t *capacity) {
    if (needed > SIZE_MAX / 4 / item_size) return items;
    size_t larger = needed + needed / 2 + 8;
    void *moved = realloc(items, larger * item_size);
    if (!moved) return items;
    *capacity = larger;
    return moved;
}

void *epca_array_new_large(size_t count, size_t item_size) {
    char *items = calloc(count > 0 ? count : 1, item_size);
#ifdef MADV_HUGEPAGE
    enum { LARGE_PAGE = 1 << 21 };
    size_t bytes = count * item_size, skipped = -(uintptr_t)items % LARGE_PAGE;
    if (items && bytes >= skipped + LARGE_PAGE)
        (void)madvise(items + skipped, (bytes - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
    return items;
}
