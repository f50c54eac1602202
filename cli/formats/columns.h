/* Lining up text on a terminal. */
#ifndef CLI_COLUMNS_H
#define CLI_COLUMNS_H

/* Counts characters of UTF-8, where printf's widths would count bytes. */
static inline int text_width(const char *text) {
    int width = 0;
    for (; *text; text++) width += (*text & 0xc0) != 0x80;
    return width;
}

static inline void widen_to_fit(int *width, const char *text) {
    if (text_width(text) > *width) *width = text_width(text);
}

#endif
