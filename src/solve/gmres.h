/* Restarted GMRES for (I - P + J) x = b on a closed class, where P is a product in either
 * direction and J replaces each entry by the mean of all. J moves the eigenvalue 0 of I - P to 1
 * and leaves the others, so periodic chains need no care. */
#ifndef EPCA_SOLVE_GMRES_H
#define EPCA_SOLVE_GMRES_H

#include "solve/measure.h"
#include "solve/product.h"

/* The memory that it holds while it runs. */
double epca_gmres_bytes(size_t length);

/* Stops once the residual's Euclidean norm is `reduction` times that of b, or no longer falls. It
 * does not say which: check x. Both vectors are zero outside the class. */
epca_status epca_gmres(const epca_balance *balance, epca_product *product, const double *b,
                       double reduction, double *x, epca_error *error);

#endif
