#ifndef RLHOST_BATCH_H
#define RLHOST_BATCH_H
#include <stdint.h>
typedef struct rlh_batch {
  uint32_t count;
  const float *observations;
  const float *final_observations;
  const float *draws;
  const float *log_probabilities;
  const float *rewards;
  const float *costs;
  const uint8_t *endings;
  double episode_length;
  const double *totals;
} rlh_batch;
typedef struct rlh_estimate {
  const float *advantages;
  float mean;
  float deviation;
  float spread;
  const float *returns;
  float shift;
  float scale;
  uint64_t reserved[2];
} rlh_estimate;
typedef struct rlh_estimates {
  uint32_t count;
  const rlh_estimate *signals;
} rlh_estimates;
#endif
