/* The movement primitive of a neural dynamic policy (Bahl et al. 2020). Once a block, a network
 * gives each action a goal g and weights w, and this is integrated over one unit of time:
 *
 *   x' = -x      y' = z      z' = a (a/4 (g - y) - z) + x (g - y0) sum(w psi) / sum(psi)
 *
 * The mean action of step k is the change of y over that step. It is linear in the first velocity,
 * in g - y0 and in each (g - y0) w, so integrating once for each of them gives a table from which
 * every movement, and its gradient, follows exactly. The network's outputs for an action are
 * (g - y0) / steps, and then each w / (a a / 4), which makes them all of about one size.
 */
#ifndef RLH_NETWORK_PRIMITIVE_H
#define RLH_NETWORK_PRIMITIVE_H

#include "base/arena.h"
#include "network/kernels.h"

enum { RLH_MAX_BLOCK_STEPS = 1000, RLH_MAX_BASIS = 100 };

typedef struct {
  uint32_t inputs; /* of the network */
  uint32_t actions;
  uint32_t steps; /* in a block */
  uint32_t basis; /* the number of weights */
  /* [step][2 + basis]. The mean of step k is
   * r[0] velocity + goal (r[1] + the sum of r[2 + i] weight[i]), where r is row k. */
  float *responses;
} rlh_primitive;

/* `damping` is a. */
rlh_primitive *rlh_primitive_new(rlh_arena *arena, uint32_t inputs, uint32_t actions,
                                 uint32_t steps, uint32_t basis, double damping);

/* An env's memory is its step k in the block, each action's velocity when the block began, as a
 * change per step, and the network's inputs at that time. */
static inline size_t rlh_primitive_memory(const rlh_primitive *primitive) {
  return 1 + (size_t)primitive->actions + primitive->inputs;
}

/* After rlh_movement_remember: notes a move that was made. A block's last is the next velocity. */
static inline void rlh_primitive_moved(float *memory, uint32_t action, float move) {
  if (memory[0] == 0) {
    memory[1 + action] = move;
  }
}

/* One thread's scratch memory for one tile, whose arrays are [action or output][RLH_TILE]. */
typedef struct rlh_movement rlh_movement;

rlh_movement *rlh_movement_new(rlh_arena *arena, const rlh_primitive *primitive);

/* Before the network runs: gives each row that is within a block the block's first inputs. */
void rlh_movement_recall(rlh_movement *movement, const float *const *memories, uint32_t rows,
                         rlh_rows inputs);

/* Then, from the network's outputs, returns the means. */
float *rlh_movement_forward(rlh_movement *movement, const float *outputs);

/* After that, and as often as wanted: */

/* Moves a row's memory on by a step. */
void rlh_movement_remember(const rlh_movement *movement, rlh_rows inputs, uint32_t row,
                           float *memory);

/* From a loss's derivatives in the means, returns those in the outputs. */
const float *rlh_movement_backward(rlh_movement *movement, const float *by_mean);

/* From changes of the outputs, returns those of the means. */
float *rlh_movement_tangent(rlh_movement *movement, const float *changes);

#endif
