/* Interval arithmetic on vectors of floats. Every operation rounds upward, and an interval holds
 * its lower end negated, so both ends move outward and exact results stay exact. No end is ever
 * minus infinity or NaN. */
#include "engine/kernel_tally.h"
#include "engine/reckoner.h"

#include <math.h>

typedef float reals __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t wholes __attribute__((vector_size(VECTOR_BYTES))); /* comparisons give 0 or -1 */

enum { WIDTH = VECTOR_BYTES / sizeof(float) };

/* Far more than the error of the series below and of their roundings. */
#define ALLOWANCE 0x1p-19F

typedef struct {
    reals depth, height;
} range;

INLINE reals all(float value) {
    return (reals){0} + value;
}
#if defined __AVX2__ && !defined __AVX512F__
INLINE reals pick(wholes where, reals yes, reals no) {
    return _mm256_blendv_ps(no, yes, (reals)where);
}
#else
INLINE reals pick(wholes where, reals yes, reals no) {
    return (reals)(((wholes)yes & where) | ((wholes)no & ~where));
}
#endif

INLINE reals greater(reals a, reals b) {
#if defined __AVX512F__
    return _mm512_max_ps(a, b);
#elif defined __AVX2__
    return _mm256_max_ps(a, b);
#elif defined __SSE2__
    return __builtin_ia32_maxps(a, b);
#else
    return pick(a > b, a, b);
#endif
}

INLINE reals lesser(reals a, reals b) {
    return -greater(-a, -b);
}

/* ---- Functions of one end ---- */

INLINE reals floor_of(reals x) {
    wholes is_small = (x < 0x1p23F) & (x > -0x1p23F);
    reals whole =
        __builtin_convertvector(__builtin_convertvector(pick(is_small, x, all(0)), wholes), reals);
    return pick(is_small, whole - pick(whole > x, all(1), all(0)), x);
}

#define LEAST_EXPONENT (-80.0F)
#define GREATEST_EXPONENT 88.0F

/* Taylor's series after taking out a power of two, whose logarithm is split to stay exact. */
INLINE reals near_exp(reals x) {
    x = greater(lesser(x, all(GREATEST_EXPONENT)), all(LEAST_EXPONENT));
    wholes biased = __builtin_convertvector(x * 1.442695F + 127.5F, wholes);
    reals twos = __builtin_convertvector(biased - 127, reals),
          r = x - twos * 0.693359375F + twos * 2.1219444e-4F;
    reals square = r * r;
    reals high = r * 0.0083333338F + 0.041666668F + square * 0.0013888889F;
    return (r + 1 + square * (r * 0.16666667F + 0.5F + square * high)) * (reals)(biased << 23);
}

#define LEAST_LOGGED 0x1p-120F

/* The series of 2 atanh((m - 1) / (m + 1)), for a mantissa m near 1, then the allowance. */
INLINE reals log_bound(reals x, float sign) {
    enum { ROOT_OF_HALF = 0x3f3504f3 };
    wholes bits = (wholes)greater(x, all(LEAST_LOGGED)), twos = (bits - ROOT_OF_HALF) >> 23;
    reals mantissa = (reals)(bits - twos * (1 << 23)), s = (mantissa - 1) / (mantissa + 1),
          square = s * s;
    reals near = s * (2 + square * (0.66666669F + square * (0.4F + square * 0.2857143F))) +
                 __builtin_convertvector(twos, reals) * 0.69314718F;
    return near * sign + (greater(near, -near) + 1) * ALLOWANCE;
}

/* True values are finite, so zero times an infinite end is zero. */
INLINE reals times(reals a, reals b) {
    return pick((a == 0) | (b == 0), all(0), a * b);
}

/* ---- Functions of intervals ---- */

INLINE range choose(wholes where, range yes, range no) {
    return (range){pick(where, yes.depth, no.depth), pick(where, yes.height, no.height)};
}

INLINE range product(range a, range b) {
    return (range){greater(greater(times(a.depth, b.height), times(a.height, b.depth)),
                           greater(times(-a.depth, b.depth), times(-a.height, b.height))),
                   greater(greater(times(a.depth, b.depth), times(a.height, b.height)),
                           greater(times(-a.depth, b.height), times(-a.height, b.depth)))};
}

/* A divisor that only touches zero is taken to be beside it. If it is zero, that is a fault. */
INLINE range quotient(range a, range b) {
    wholes is_negative = b.height <= 0;
    a = choose(is_negative, (range){a.height, a.depth}, a);
    b = choose(is_negative, (range){b.height, b.depth}, b);
    reals least = greater(-b.depth, all(0));
    range result = {a.depth / pick(a.depth > 0, least, b.height),
                    a.height / pick(a.height > 0, least, b.height)};
    return choose((b.depth <= 0) & (b.height > 0), result, (range){all(INFINITY), all(INFINITY)});
}

INLINE range either(range condition, range yes, range no) {
    range hull = {greater(yes.depth, no.depth), greater(yes.height, no.height)};
    return choose((condition.depth < 0) | (condition.height < 0), yes,
                  choose((condition.depth == 0) & (condition.height == 0), no, hull));
}

INLINE range apply(epca_step_kind kind, range a, range b, range c) {
    switch (kind) {
    case EPCA_RECKON_FLOOR: return (range){-floor_of(-a.depth), floor_of(a.height)};
    case EPCA_RECKON_EXP:
        return (range){
            pick(-a.depth < LEAST_EXPONENT, all(0), near_exp(-a.depth) * (ALLOWANCE - 1)),
            pick(a.height > GREATEST_EXPONENT, all(INFINITY),
                 near_exp(a.height) * (ALLOWANCE + 1))};
    case EPCA_RECKON_LOG:
        return (range){
            pick(-a.depth < LEAST_LOGGED, all(INFINITY), log_bound(-a.depth, -1)),
            pick((a.height <= 0) | (a.height == INFINITY), all(INFINITY), log_bound(a.height, 1))};
    case EPCA_RECKON_SUM: return (range){a.depth + b.depth, a.height + b.height};
    case EPCA_RECKON_MAXIMUM: return (range){lesser(a.depth, b.depth), greater(a.height, b.height)};
    case EPCA_RECKON_MULTIPLE:
        return (range){a.depth * pick(a.depth > 0, b.height, -b.depth),
                       a.height * pick(a.height > 0, b.height, -b.depth)};
    case EPCA_RECKON_PRODUCT: return product(a, b);
    case EPCA_RECKON_QUOTIENT: return quotient(a, b);
    default: return either(a, b, c);
    }
}

INLINE void run_step(epca_step_kind kind, const epca_operand *operands, epca_extent lanes,
                     const epca_intervals *intervals, epca_intervals *into) {
    const float *ends[3][2];
    for (size_t i = 0; i < 3; i++)
        for (size_t end = 0; end < 2; end++)
            ends[i][end] = epca_end_of(intervals, operands[i], end);
    for (size_t lane = lanes.first; lane < lanes.end; lane += WIDTH) {
        range a = {(reals)load(ends[0][0] + lane), (reals)load(ends[0][1] + lane)};
        range b = {(reals)load(ends[1][0] + lane), (reals)load(ends[1][1] + lane)};
        range c = {(reals)load(ends[2][0] + lane), (reals)load(ends[2][1] + lane)};
        range result = apply(kind, a, b, c);
        store(into->ends[0] + lane, (vector)result.depth);
        store(into->ends[1] + lane, (vector)result.height);
    }
}

#define CASE(kind)                                                                                 \
    case kind: run_step(kind, step->operands, lanes, intervals, &intervals[i]); break;

static void run(const epca_step *steps, epca_extent chosen, epca_extent lanes,
                epca_intervals *intervals) {
    for (size_t i = chosen.first; i < chosen.end; i++) {
        const epca_step *step = &steps[i];
        switch (step->kind) { /* each kind is a constant in its own loop */
            CASE(EPCA_RECKON_FLOOR)
            CASE(EPCA_RECKON_EXP)
            CASE(EPCA_RECKON_LOG)
            CASE(EPCA_RECKON_SUM)
            CASE(EPCA_RECKON_MAXIMUM)
            CASE(EPCA_RECKON_MULTIPLE)
            CASE(EPCA_RECKON_PRODUCT)
            CASE(EPCA_RECKON_QUOTIENT)
            CASE(EPCA_RECKON_IF)
        default: break;
        }
    }
}

/* ---- Between bits and intervals ---- */

static void spread(const uint32_t *words, epca_intervals *into) {
    for (size_t lane = 0; lane < EPCA_RECKONED_LANES; lane += WIDTH) {
        reals low =
            __builtin_convertvector((wholes)load(words + lane) >> 8 & 0xffffff, reals) * 0x1p-24F;
        store(into->ends[0] + lane, (vector)-low);
        store(into->ends[1] + lane, (vector)(low + 0x1p-24F));
    }
}

static void pick_bins(const float *entries, const epca_intervals *at, bool is_upper_end,
                      float *into) {
    int32_t bins[EPCA_RECKONED_LANES];
    const reals least = (reals)((wholes){0} + EPCA_LEAST_BINNED_BITS),
                greatest = (reals)((wholes)least + ((EPCA_BINS / 2 - 1) << EPCA_UNBINNED_BITS));
    for (size_t lane = 0; lane < EPCA_RECKONED_LANES; lane += WIDTH) {
        wholes bits = (wholes)load(at->ends[is_upper_end] + lane) ^ (is_upper_end ? 0 : INT32_MIN);
        reals size = lesser(greater((reals)(bits & INT32_MAX), least), greatest);
        wholes steps = ((wholes)size - EPCA_LEAST_BINNED_BITS) >> EPCA_UNBINNED_BITS;
        store(bins + lane, (vector)(EPCA_BINS / 2 + (steps ^ bits >> 31)));
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < EPCA_RECKONED_LANES; lane++) into[lane] = entries[bins[lane]];
}

static void test(const float *ends, int sign, uint64_t *bits) {
    for (size_t word = 0; word < EPCA_RECKONED_WORDS; word++) {
        uint64_t found = 0;
        for (size_t lane = 0; lane < 64; lane += WIDTH) {
            wholes holds =
                (reals)((wholes)load(ends + 64 * word + lane) ^ (sign < 0 ? INT32_MIN : 0)) > 0;
#if defined __AVX512F__
            found |= (uint64_t)_mm512_test_epi32_mask((__m512i)holds, (__m512i)holds) << lane;
#elif defined __AVX2__
            found |= (uint64_t)_mm256_movemask_ps((__m256)holds) << lane;
#elif defined __SSE2__
            found |= (uint64_t)__builtin_ia32_movmskps((reals)holds) << lane;
#else
            holds &= (wholes){1, 2, 4, 8};
            found |= (uint64_t)(holds[0] | holds[1] | holds[2] | holds[3]) << lane;
#endif
        }
        bits[word] = found;
    }
}

const epca_reckoner OF_THIS_KERNEL(epca_reckoner) = {tally, spread, run, pick_bins, test};
