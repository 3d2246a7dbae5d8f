/* What a loss can do on a tile: the functions of rlh_tile. */
#ifndef RLH_LEARNER_TILE_H
#define RLH_LEARNER_TILE_H

#include "learner/net.h"
#include "rollout/rollout.h"

/* One thread's. */
typedef struct {
  rlh_tile public;
  uint32_t thread;
  const rlh_rollout *rollout;
  const rlh_net *actor;
  const rlh_net *trained; /* the job's network */
  float *gradients;       /* the shard's */
  float *factors;         /* likewise */

  rlh_head head;
  rlh_scores scores;
  float *draws;
  float *by_output; /* derivatives, or the collecting policy's outputs */
} rlh_bench;

rlh_bench *rlh_bench_new(rlh_arena *arena, const rlh_rollout *rollout, const rlh_net *actor,
                         uint32_t thread);

#endif
