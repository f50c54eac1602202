/* Chooses the kernel at run time. */
#include "engine/kernel.h"
#include "epca.h"

const epca_kernel *epca_kernel_choose(const char *cap) {
    if (!cap || !*cap) cap = "avx512";
    if (strcmp(cap, "portable") == 0) return &epca_kernel_portable;
    if (strcmp(cap, "avx2") != 0 && strcmp(cap, "avx512") != 0) return NULL;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool is_wide = strcmp(cap, "avx512") == 0 && __builtin_cpu_supports("avx512f");
        return is_wide ? &epca_kernel_avx512 : &epca_kernel_avx2;
    }
#endif
    return &epca_kernel_portable;
}

const char *epca_instruction_set(void) {
    const epca_kernel *kernel = epca_kernel_choose(getenv("EPCA_ISA"));
    return kernel ? kernel->name : NULL;
}
