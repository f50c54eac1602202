#include "solve/gmres.h"

#include "estimate/dot.h"

#include <math.h>

enum {
    BLOCK = 1024, /* sums are taken by block and then in order, whatever the threads */
    MOST_VECTORS = 256,
    PATIENT_CYCLES = 8
};

/* Depends on the length alone, so that the machine's memory cannot change a result. */
static size_t cycle_length(size_t length) {
    if (length > (size_t)1 << 24) return 16;
    return EPCA_MIN(EPCA_MAX(((size_t)1 << 25) / length, 32), MOST_VECTORS);
}

double epca_gmres_bytes(size_t length) {
    size_t entries = (cycle_length(length) + 1) * (length + epca_divide_up(length, BLOCK));
    return (double)entries * sizeof(double);
}

typedef struct {
    const epca_balance *balance;
    epca_product *product;
    size_t length, blocks, cycle;
    double *basis, *partials;
    double (*columns)[MOST_VECTORS + 1]; /* of the Hessenberg matrix, rotated to a triangle */
    double cosines[MOST_VECTORS], sines[MOST_VECTORS], side[MOST_VECTORS + 1];
} solver;

static double *vector(const solver *self, size_t index) {
    return self->basis + index * self->length;
}

/* ---- One vector against several of the basis ---- */

typedef struct {
    const solver *solver;
    size_t first, count;
    double *subject;
    const double *factors;
} sweep;

static void project_block(void *context, size_t block, unsigned member) {
    (void)member;
    const sweep *self = context;
    size_t start = block * BLOCK, length = EPCA_MIN(BLOCK, self->solver->length - start);
    for (size_t j = 0; j < self->count; j++)
        self->solver->partials[block * self->count + j] =
            epca_dot(vector(self->solver, self->first + j) + start, self->subject + start, length);
}

/* The inner products of basis vector `last` with those from `first` up to itself. */
static epca_status project(solver *self, size_t first, size_t last, double *products,
                           epca_error *error) {
    sweep job = {self, first, last + 1 - first, vector(self, last), NULL};
    EPCA_TRY(epca_crew_share(self->balance->crew, self->blocks, BLOCK * job.count, project_block,
                             &job, error));
    memset(products, 0, job.count * sizeof *products);
    for (size_t block = 0; block < self->blocks; block++)
        for (size_t j = 0; j < job.count; j++) products[j] += self->partials[block * job.count + j];
    return EPCA_OK;
}

static void subtract_block(void *context, size_t block, unsigned member) {
    (void)member;
    const sweep *self = context;
    size_t start = block * BLOCK, length = EPCA_MIN(BLOCK, self->solver->length - start);
    double *restrict subject = self->subject + start;
    for (size_t j = 0; j < self->count; j++) {
        const double *restrict other = vector(self->solver, j) + start, factor = self->factors[j];
        for (size_t i = 0; i < length; i++) subject[i] -= factor * other[i];
    }
}

/* Takes multiples of the first `count` basis vectors from the subject. */
static epca_status subtract(solver *self, size_t count, const double *factors, double *subject,
                            epca_error *error) {
    return epca_crew_share(self->balance->crew, self->blocks, BLOCK * count, subtract_block,
                           &(sweep){self, 0, count, subject, factors}, error);
}

static void normalize(solver *self, size_t index, double norm) {
    double *subject = vector(self, index), factor = norm > 0 ? 1 / norm : 0;
    for (size_t i = 0; i < self->length; i++) subject[i] *= factor;
}

/* ---- Cycles. The basis is built on P - J, which spans the same space but cancels less ---- */

static epca_status apply(solver *self, const double *source, double *target, epca_error *error) {
    EPCA_TRY(epca_product_apply(self->product, source, target, error));
    double mean = 0;
    for (size_t i = 0; i < self->length; i++) mean += source[i];
    mean /= (double)self->balance->class_size;
    const uint8_t *is_recurrent = self->balance->is_recurrent;
    for (size_t i = 0; i < self->length; i++) target[i] = is_recurrent[i] * (target[i] - mean);
    return epca_crew_end_step(self->balance->crew, error);
}

/* Gram and Schmidt's classical method, repeated if most of the vector cancels. */
static epca_status extend_basis(solver *self, size_t j, epca_error *error) {
    double *column = memset(self->columns[j], 0, sizeof *self->columns);
    double products[MOST_VECTORS + 1], square = 0;
    EPCA_TRY(apply(self, vector(self, j), vector(self, j + 1), error));
    for (int round = 0; round < 2; round++) {
        EPCA_TRY(project(self, 0, j + 1, products, error));
        EPCA_TRY(subtract(self, j + 1, products, vector(self, j + 1), error));
        EPCA_TRY(project(self, j + 1, j + 1, &square, error));
        for (size_t i = 0; i <= j; i++) column[i] -= products[i];
        if (square > products[j + 1] / 16) break;
    }
    normalize(self, j + 1, sqrt(square));
    column[j] += 1;
    column[j + 1] = -sqrt(square);
    return EPCA_OK;
}

static void rotate(const solver *self, size_t i, double *values) {
    double upper = values[i], lower = values[i + 1];
    values[i] = self->cosines[i] * upper + self->sines[i] * lower;
    values[i + 1] = self->cosines[i] * lower - self->sines[i] * upper;
}

/* False if the column adds nothing to those before it. */
static bool triangulate(solver *self, size_t j) {
    double *column = self->columns[j];
    for (size_t i = 0; i < j; i++) rotate(self, i, column);
    double radius = sqrt(column[j] * column[j] + column[j + 1] * column[j + 1]);
    if (!(radius > 0)) return false;
    self->cosines[j] = column[j] / radius;
    self->sines[j] = column[j + 1] / radius;
    self->side[j + 1] = 0;
    rotate(self, j, column);
    rotate(self, j, self->side);
    return true;
}

/* Starts from the residual in the first basis vector, and leaves its new norm in `*norm`. */
static epca_status run_cycle(solver *self, double goal, double *norm, double *x,
                             epca_error *error) {
    normalize(self, 0, *norm);
    self->side[0] = -*norm;
    size_t count = 0;
    for (; count < self->cycle && fabs(self->side[count]) > goal; count++) {
        EPCA_TRY(extend_basis(self, count, error));
        if (!triangulate(self, count)) break;
    }
    *norm = fabs(self->side[count]);
    for (size_t j = count; j-- > 0;) {
        self->side[j] /= self->columns[j][j];
        for (size_t i = 0; i < j; i++) self->side[i] -= self->side[j] * self->columns[j][i];
    }
    return subtract(self, count, self->side, x, error);
}

static epca_status measure_residual(solver *self, double *norm, epca_error *error) {
    EPCA_TRY(project(self, 0, 0, norm, error));
    *norm = sqrt(*norm);
    return EPCA_OK;
}

static epca_status iterate(solver *self, const double *b, double reduction, double *x,
                           epca_error *error) {
    double *residual = memcpy(self->basis, b, self->length * sizeof *b), norm;
    memset(x, 0, self->length * sizeof *x);
    EPCA_TRY(measure_residual(self, &norm, error));
    double goal = reduction * norm, milestone = norm / 2;
    for (int idle = 0; norm > goal && idle < PATIENT_CYCLES; idle++) {
        EPCA_TRY(run_cycle(self, goal, &norm, x, error));
        if (norm <= goal) break;
        EPCA_TRY(apply(self, x, residual, error));
        for (size_t i = 0; i < self->length; i++) residual[i] += b[i] - x[i];
        EPCA_TRY(measure_residual(self, &norm, error));
        if (norm < milestone) milestone = norm / 2, idle = -1;
    }
    return EPCA_OK;
}

epca_status epca_gmres(const epca_balance *balance, epca_product *product, const double *b,
                       double reduction, double *x, epca_error *error) {
    size_t length = balance->chain->configuration_count;
    solver self = {.balance = balance,
                   .product = product,
                   .length = length,
                   .blocks = epca_divide_up(length, BLOCK),
                   .cycle = EPCA_MIN(cycle_length(length), balance->class_size)};
    self.basis = epca_array_new_large((self.cycle + 1) * length, sizeof(double));
    self.partials = EPCA_NEW(double, (self.cycle + 1) * self.blocks);
    self.columns = calloc(self.cycle, sizeof *self.columns);
    epca_status status = self.basis && self.partials && self.columns
                             ? iterate(&self, b, reduction, x, error)
                             : EPCA_NO_MEMORY(error);
    free(self.basis);
    free(self.partials);
    free(self.columns);
    return status;
}
