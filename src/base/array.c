#include "base/array.h"

void *epca_array_grow(void *items, size_t item_size, size_t needed, size_t *capacity) {
    if (needed > SIZE_MAX / 4 / item_size) return items;
    size_t larger = needed + needed / 2 + 8;
    void *moved = realloc(items, larger * item_size);
    if (!moved) return items;
    *capacity = larger;
    return moved;
}
