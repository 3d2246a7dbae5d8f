/* Products too thin for a library, where a call or a second pass would cost as much as the sums.
 * With k of 0 they only finish C. They take no pairs. */
#ifndef RLH_NETWORK_THIN_H
#define RLH_NETWORK_THIN_H

#include "network/product.h"

/* The first runs on any processor. */
rlh_kernel rlh_thin_plain, rlh_thin_avx2, rlh_thin_avx512;

/* Does what a shape asks for beyond the product that a library has left in C. */
static inline void rlh_finish_with(rlh_kernel *thin, const rlh_shape *shape, float *c) {
  if (shape->bias || shape->finish || shape->sums) {
    thin(&(rlh_shape){shape->m, shape->n, .ldc = shape->ldc, .accumulate = true,
                      .bias = shape->bias, shape->finish, shape->outputs, shape->sums},
         c, c, c);
  }
}

#endif
