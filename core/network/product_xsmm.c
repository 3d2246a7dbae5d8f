#include "network/product.h"

#include <glib.h>
#include <libxsmm.h>

/* libxsmm generates no code for a processor without AVX. */
static void multiply_plainly(const rlh_shape *shape, const float *a, const float *b, float *c) {
  for (ptrdiff_t j = 0; j < shape->n; j++) {
    float *column = c + j * shape->ldc;
    if (!shape->accumulate) {
      memset(column, 0, sizeof(float) * shape->m);
    }
    for (ptrdiff_t p = 0; p < shape->k; p++) {
      float factor = shape->transposed ? b[p * shape->ldb + j] : b[j * shape->ldb + p];
      for (ptrdiff_t i = 0; i < shape->m; i++) {
        column[i] += a[p * shape->lda + i] * factor;
      }
    }
  }
}

void rlh_multiply(rlh_product *product, const rlh_shape *shape, const float *a, const float *b,
                  float *c) {
  if (product->n != shape->n || product->k != shape->k) {
    float alpha = 1;
    float beta = shape->accumulate;
    int flags = shape->transposed ? LIBXSMM_GEMM_FLAG_TRANS_B : LIBXSMM_GEMM_FLAG_NONE;
    int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
    *product =
        (rlh_product){shape->n, shape->k,
                      libxsmm_smmdispatch(shape->m, shape->n, shape->k, &shape->lda, &shape->ldb,
                                          &shape->ldc, &alpha, &beta, &flags, &prefetch)};
  }
  if (product->kernel) {
    product->kernel(a, b, c);
  } else {
    multiply_plainly(shape, a, b, c);
  }
}

char *rlh_product_engine(void) {
  return g_strdup_printf("libxsmm %s %s", LIBXSMM_VERSION, libxsmm_get_target_arch());
}
