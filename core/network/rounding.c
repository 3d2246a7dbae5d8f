#include "network/rounding.h"

#include "base/vector.h"

rlh_rounding *rlh_rounding_new(rlh_arena *arena, size_t stride) {
  size_t size = stride * RLH_TILE / 2;
  rlh_rounding *rounding = rlh_new(arena, rlh_rounding, 1);
  *rounding = (rlh_rounding){{rlh_new(arena, float, size), rlh_new(arena, float, size)}};
  return rounding;
}

const float *rlh_round_product(const rlh_rounding *rounding, rlh_shape *shape, rlh_rows rows) {
  shape->paired = true;
  shape->k = (shape->k + 1) / 2;
  shape->ldb /= 2;
  rlh_pair_columns(rows, shape->n, rounding->factors[0]);
  return rounding->factors[0];
}

void rlh_add_to_weights(const rlh_rounding *rounding, rlh_rows inputs, uint32_t used,
                        rlh_rows outputs, uint32_t count, size_t height, size_t panel,
                        float *gradient) {
  rlh_shape shape = {.n = (int)used,
                     .k = (int)count,
                     .lda = (int)outputs.stride,
                     .ldb = (int)inputs.stride,
                     .transposed = true,
                     .accumulate = true,
                     /* With few inputs, rounding takes longer than it saves. */
                     .paired = rounding && used > RLH_LANES};
  if (shape.paired) {
    rlh_pair_rows(outputs, count, rounding->factors[0]);
    rlh_pair_rows(inputs, count, rounding->factors[1]);
    outputs.values = rounding->factors[0];
    inputs.values = rounding->factors[1];
    shape.k = (shape.k + 1) / 2;
  }
  for (size_t first = 0; first < outputs.width; first += panel) {
    shape.m = shape.ldc = (int)MIN(panel, outputs.width - first);
    rlh_multiply(&shape, outputs.values + first, inputs.values, gradient + first * height);
  }
}
