/* The parallel pass, with the same bits for any number of threads and ranks.
 *
 * A part of the batch takes an equal share of every block's samples. That share is cut into shards,
 * by the config alone. Each shard has its own sums, and these are added in one fixed tree. A rank
 * adds up the subtrees that lie within its own blocks, and the ranks exchange only those sums.
 */
#ifndef RLH_LEARNER_PASS_H
#define RLH_LEARNER_PASS_H

#include "learner/net.h"
#include "rollout/rollout.h"

typedef struct rlh_passes rlh_passes;

/* A shard costs a pass over the gradient, which two tiles of work make small. */
enum { RLH_SHARD_TILES = 2, RLH_USUAL_SHARDS = 16 };

typedef struct {
  const uint32_t *samples;
  uint32_t count;
} rlh_shard;

rlh_passes *rlh_passes_new(rlh_arena *arena, rlh_state *state, const rlh_rollout *rollout,
                           const rlh_net *actor);

/* As rlh_host describes them. */
void rlh_shuffle(rlh_passes *passes);
void rlh_pass(rlh_passes *passes, uint32_t part, uint32_t parts, const rlh_job *jobs,
              uint32_t job_count);

/* The same, on shards that the caller has cut. It needs a run with one rank. */
void rlh_pass_over(rlh_passes *passes, const rlh_shard *shards, uint32_t shard_count,
                   const rlh_job *jobs, uint32_t job_count);

#endif
