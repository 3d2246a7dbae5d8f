/* Random inputs for the engine's tests, and a check on many numbers at once. */
#ifndef RLH_TESTS_ENGINE_DRAW_H
#define RLH_TESTS_ENGINE_DRAW_H

#include "support/test.h"

#include <rlhost/random.h>

/* `count` standard normal values times `scale`. */
static inline float *draw(rlh_rng *rng, size_t count, float scale) {
  float *values = rlh_new(test_arena, float, count);
  for (size_t i = 0; i < count; i++) {
    values[i] = rlh_normal(rng, 0, scale);
  }
  return values;
}

/* Keeps the largest error, relative where `expected` is over 1. NaN counts as infinite. */
static inline void compare(double *worst, double value, double expected) {
  double error = fabs(value - expected) / MAX(1, fabs(expected));
  *worst = MAX(*worst, isnan(error) ? INFINITY : error);
}

#endif
