/* A thin product, written once for every instruction set. A block of C stays in registers from its
 * first term until it is finished.
 *
 * A file defines KERNEL (the function's name), LANES, REGISTERS and perhaps TARGET, and then
 * includes this.
 */
#include "network/thin.h"

#include <stddef.h>

#ifndef TARGET
#define TARGET
#endif

/* Sanitizers would keep the blocks out of registers, and slow every test. */
#define UNCHECKED TARGET __attribute__((no_sanitize("address", "undefined", "thread")))
#define INLINE UNCHECKED static inline __attribute__((always_inline))
#define EACH(i, count)                                                                             \
  _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < (count); i++) /* NOLINT                        \
                                                                   */
#define EACH_SUM EACH(j, columns) EACH(v, vectors)
#define AT(values, offset) (*(stored *)((values) + (offset) + v * LANES))

typedef float vector __attribute__((vector_size(4 * LANES)));
typedef vector stored __attribute__((aligned(4), may_alias));
typedef int mask __attribute__((vector_size(4 * LANES)));

enum { MOST_VECTORS = 4, MOST_COLUMNS = 4 };

INLINE vector where_positive(vector test, vector value) {
  return (vector)((test > 0) & (mask)value);
}

/* `vectors` by `columns` of C, both constants, from row `top` and column `left`. */
INLINE void block(const rlh_shape *shape, const float *a, const float *b, float *c, ptrdiff_t top,
                  ptrdiff_t left, int vectors, int columns) {
  ptrdiff_t down = shape->transposed ? shape->ldb : 1;
  ptrdiff_t across = shape->transposed ? 1 : shape->ldb;
  ptrdiff_t ldc = shape->ldc;
  vector sums[MOST_COLUMNS][MOST_VECTORS];
  EACH_SUM { sums[j][v] = (vector){0}; }
  a += top;
  b += left * across;
  for (int terms = shape->k; terms > 0; terms--, a += shape->lda, b += down) {
    EACH_SUM { sums[j][v] += AT(a, 0) * b[j * across]; }
  }

  ptrdiff_t corner = left * ldc + top;
  if (shape->accumulate) {
    EACH_SUM { sums[j][v] += AT(c, corner + j * ldc); }
  }
  if (shape->bias) {
    EACH_SUM { sums[j][v] += AT(shape->bias, top); }
  }
  if (shape->finish == RLH_RECTIFIED) {
    EACH_SUM { sums[j][v] = where_positive(sums[j][v], sums[j][v]); }
  } else if (shape->finish == RLH_TIMES_RELU_SLOPE) {
    EACH_SUM { sums[j][v] = where_positive(AT(shape->outputs, corner + j * ldc), sums[j][v]); }
  } else if (shape->finish == RLH_TIMES_TANH_SLOPE) {
    EACH_SUM {
      vector output = AT(shape->outputs, corner + j * ldc);
      sums[j][v] *= 1 - output * output;
    }
  }
  float *totals = shape->sums;
  EACH_SUM { AT(c, corner + j * ldc) = sums[j][v]; }
  if (totals) {
    EACH(v, vectors) {
      vector total = AT(totals, top);
      EACH(j, columns) { total += sums[j][v]; }
      AT(totals, top) = total;
    }
  }
}

/* The most columns whose sums fit in the registers, beside a column of A and an element of B. */
#define FITTING(vectors) ((REGISTERS - 2) / (vectors)-1)

/* `vectors` of the rows of C, in blocks as wide as will fit. */
INLINE void band(const rlh_shape *shape, const float *a, const float *b, float *c, ptrdiff_t top,
                 int vectors) {
  const int most = FITTING(vectors) < MOST_COLUMNS ? FITTING(vectors) : MOST_COLUMNS;
  ptrdiff_t left = 0;
  for (; shape->n - left >= most; left += most) {
    block(shape, a, b, c, top, left, vectors, most);
  }
  if (most > 3 && shape->n - left == 3) {
    block(shape, a, b, c, top, left, vectors, 3);
  } else if (most > 2 && shape->n - left == 2) {
    block(shape, a, b, c, top, left, vectors, 2);
  } else if (shape->n - left == 1) {
    block(shape, a, b, c, top, left, vectors, 1);
  }
}

UNCHECKED void KERNEL(const rlh_shape *shape, const float *a, const float *b, float *c) {
  /* With few registers, tall blocks pay only where C has too few columns to hide the latency. */
  bool tall = REGISTERS > 16 || shape->n <= FITTING(MOST_VECTORS);
  for (ptrdiff_t top = 0, left; (left = (shape->m - top) / LANES) > 0;) {
    if (tall && left >= 4) {
      band(shape, a, b, c, top, 4);
      top += 4L * LANES;
    } else if (LANES == 16 && left == 3) {
      band(shape, a, b, c, top, 3);
      top += 3L * LANES;
    } else if (LANES < 16 || left == 2) {
      band(shape, a, b, c, top, 2);
      top += 2L * LANES;
    } else {
      band(shape, a, b, c, top, 1);
      top += LANES;
    }
  }
}
