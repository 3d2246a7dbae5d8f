/* Copies of an env that one thread steps together. A block applies the time limit, checks what the
 * env gives and keeps each episode's totals, for training and evaluation alike. */
#ifndef RLH_ENV_BLOCK_H
#define RLH_ENV_BLOCK_H

#include "env/env.h"
#include "storage/state.h"

#include <rlhost/hook.h>

typedef struct {
  const rlh_simulator *env;
  uint32_t first; /* the number of its first copy, among all the blocks' */
  /* The latest step of every copy. Write the actions here before the next. */
  rlh_copies copies;
  float *actions;
  uint64_t *episodes; /* the number of each copy's episode */
  uint32_t *lengths;  /* and its steps so far */
  double *totals;     /* and its reward, costs and reduced infos so far */
  rlh_error failure;
} rlh_block;

rlh_block *rlh_block_new(rlh_arena *arena, const rlh_simulator *env, uint32_t first, uint32_t count,
                         GError **error);

/* Has checkpoints keep the block. Returns FALSE, and keeps only the episode numbers, where the env
 * cannot save its state. */
gboolean rlh_block_keep(rlh_block *block, rlh_state *state);

/* Starts episode number `episode` in one copy. */
gboolean rlh_block_reset(rlh_block *block, uint32_t copy, uint64_t episode, rlh_rng rng,
                         uint32_t scenario, GError **error);

/* Steps `count` copies. Each ending is then RLH_CONTINUE, RLH_TERMINATED or RLH_TRUNCATED. */
gboolean rlh_block_step(rlh_block *block, uint32_t first, uint32_t count, GError **error);

/* How many numbers rlh_block_episode writes. */
static inline size_t rlh_totals_count(const rlh_spec *spec) {
  return 1 + spec->costs.count + spec->infos.count;
}

/* The record of a copy's episode, which points into `totals`. */
rlh_episode rlh_block_episode(const rlh_block *block, uint32_t copy, double *totals);

/* A constraint's weighted sum of an episode's costs. */
double rlh_constraint_total(const rlh_constraint *constraint, const rlh_spec *spec,
                            const double *costs);

#endif
