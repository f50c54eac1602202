#include "engine/kernel.h"

void epca_show_gate_to_sanitizer(uint8_t *const *slots, const epca_gate *gate, size_t size) {
    if (size == 0) return;
    for (size_t i = 0; i < EPCA_LENGTH(gate->inputs); i++) {
        const volatile uint8_t *input = slots[gate->inputs[i]];
        (void)input[0], (void)input[size - 1];
    }
    volatile uint8_t *output = slots[gate->output];
    output[0] = output[0], output[size - 1] = output[size - 1];
}
