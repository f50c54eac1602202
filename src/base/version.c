#include "epca.h"

const char *epca_version(void) {
    return EPCA_VERSION_TEXT;
}
