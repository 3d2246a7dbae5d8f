#ifndef RLHOST_PASS_H
#define RLHOST_PASS_H
#include <stdint.h>
enum { RLH_TILE = 64 };
#define RLH_FACTORS UINT32_MAX
typedef struct rlh_net rlh_net;
typedef struct rlh_scores {
  float log_ratio[RLH_TILE];
  float ratio[RLH_TILE];
  float entropy[RLH_TILE];
  float excess[RLH_TILE];
} rlh_scores;
typedef struct rlh_tile rlh_tile;
struct rlh_tile {
  uint32_t count;
  const uint32_t *samples;
  double *sums;
  const float *(*forward)(rlh_tile *tile, const rlh_net *net);
  void (*backward)(rlh_tile *tile, uint32_t slot, const float *derivatives);
  const rlh_scores *(*score)(rlh_tile *tile);
  void (*score_backward)(rlh_tile *tile, uint32_t slot, const float *derivatives, float entropy,
                         float excess);
  void (*fisher)(rlh_tile *tile, uint32_t slot, const float *direction);
  double (*divergence)(rlh_tile *tile);
  void (*centre)(rlh_tile *tile, float weight);
};
typedef struct rlh_job {
  void (*loss)(const void *context, rlh_tile *tile);
  const void *context;
  rlh_net *net;
  double learning_rate;
  double max_norm;
  uint32_t gradient_count;
  float *gradients;
  uint32_t mean_count;
  double *means;
  rlh_net *target;
  double tau;
  float *factors;
  uint64_t reserved[6];
} rlh_job;
static inline uint32_t rlh_parts(uint32_t count, uint32_t size) {
  return count > size ? (uint32_t)(((uint64_t)count + size / 2) / size) : 1;
}
#endif
