/* Small matrix products: the one function behind which libxsmm or CBLAS sits. */
#ifndef RLH_NETWORK_PRODUCT_H
#define RLH_NETWORK_PRODUCT_H

#include <stdbool.h>

/* C (m by n) becomes, or gains, A (m by k) times B (k by n), in column-major order as in BLAS. */
typedef struct {
  int m, n, k;
  int lda, ldb, ldc;
  bool transposed; /* B is stored as n by k */
  bool accumulate;
} rlh_shape;

/* A thread's memory of the code for one product, whose shape changes only in n and k. Zero it. */
typedef struct {
  int n, k;
  void (*kernel)(const float *a, const float *b, float *c, ...);
} rlh_product;

void rlh_multiply(rlh_product *product, const rlh_shape *shape, const float *a, const float *b,
                  float *c);

/* The library, and the kernels that it chose. The caller frees the text. */
char *rlh_product_engine(void);

#endif
