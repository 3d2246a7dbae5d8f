/* Critics of continuous actions, with their targets. Of twins, the one that finds an action worth
 * less is believed (Fujimoto, van Hoof and Meger 2018), about every signal. */
#ifndef RLHOST_KIT_TWINS_H
#define RLHOST_KIT_TWINS_H

#include <rlhost/kit/off_policy.h>

typedef struct rlh_twin {
  const rlh_off_policy *base;
  rlh_net *net;
  rlh_net *target;
} rlh_twin;

typedef struct rlh_twins {
  uint32_t count; /* 1 or 2 */
  rlh_twin items[2];
} rlh_twins;

static inline void rlh_twins_create(rlh_twins *self, const rlh_off_policy *base, uint32_t count) {
  self->count = count;
  for (uint32_t k = 0; k < count; k++) {
    rlh_twin *twin = &self->items[k];
    twin->base = base;
    twin->net = base->replay->critic(base->replay, k ? "critic2" : "critic1");
    twin->target = base->replay->target(base->replay, twin->net, k ? "target2" : "target1");
  }
}

/* [any] Runs the first `count` critics on the tile's observations, or their targets on the next
 * ones. Writes their outputs, and for each sample 1 if the second is believed, or else 0. */
static inline void rlh_twins_ask(const rlh_twins *self, rlh_tile *tile, uint32_t count,
                                 uint32_t when, const float *draws, float *values[2],
                                 float *__restrict second) {
  const rlh_off_policy *base = self->items[0].base;
  float worth[2][RLH_TILE];
  for (uint32_t k = 0; k < 2; k++) {
    const rlh_net *net = when == RLH_NOW ? self->items[k].net : self->items[k].target;
    values[k] =
        k == 0 || count > 1 ? base->replay->value(base->replay, tile, net, when, draws) : values[0];
    rlh_price(base, values[k], RLH_TILE, worth[k]);
  }
  for (size_t i = 0; i < RLH_TILE; i++) {
    second[i] = worth[1][i] < worth[0][i] ? 1 : 0;
  }
}

/* [any] Writes the tile's targets: the returns, plus the discounted values of taking `draws` next.
 */
static inline const rlh_transitions *rlh_twins_aim(const rlh_twins *self, rlh_tile *tile,
                                                   const float *draws) {
  const rlh_off_policy *base = self->items[0].base;
  const rlh_transitions *steps = base->replay->transitions(base->replay, tile);
  float *values[2];
  float second[RLH_TILE];
  rlh_twins_ask(self, tile, self->count, RLH_NEXT, draws, values, second);
  for (size_t at = 0; at < (size_t)base->signals * RLH_TILE; at += RLH_TILE) {
    for (size_t i = 0; i < tile->count; i++) {
      steps->targets[at + i] =
          steps->returns[at + i] + steps->discounts[i] * values[(int)second[i]][at + i];
    }
  }
  return steps;
}

/* Half the squared distance of each signal's value from its target. */
static inline void rlh_twin_loss(const void *context, rlh_tile *tile) {
  const rlh_twin *self = (const rlh_twin *)context;
  const rlh_replay *replay = self->base->replay;
  const rlh_transitions *steps = replay->transitions(replay, tile);
  float *errors = replay->value(replay, tile, self->net, RLH_NOW, steps->draws);
  float squares = 0;
  for (size_t at = 0; at < (size_t)self->base->signals * RLH_TILE; at += RLH_TILE) {
    for (size_t i = at; i < at + tile->count; i++) {
      errors[i] -= steps->targets[i];
      squares += errors[i] * errors[i];
    }
  }
  tile->sums[0] += squares;
  tile->backward(tile, 0, errors);
}

/* After a pass of rlh_twins_aim: a step for each critic, which its target follows by `tau`. */
static inline void rlh_twins_learn(const rlh_twins *self, double tau) {
  const rlh_off_policy *base = self->items[0].base;
  rlh_job jobs[2];
  for (uint32_t k = 0; k < self->count; k++) {
    const rlh_twin *twin = &self->items[k];
    rlh_job job = {
        rlh_twin_loss, twin,       twin->net,    base->rate, base->max_grad_norm, 0, NULL,
        k == 0,        base->loss, twin->target, tau};
    jobs[k] = job;
  }
  base->replay->pass(base->replay, jobs, self->count);
}

/* [any] After `act`: passes back the derivative of minus the worth of `draws` to the first `count`
 * critics. */
static inline void rlh_twins_advise(const rlh_twins *self, rlh_tile *tile, uint32_t count,
                                    const float *draws) {
  const rlh_off_policy *base = self->items[0].base;
  float *values[2];
  float second[RLH_TILE];
  rlh_twins_ask(self, tile, count, RLH_NOW, draws, values, second);
  for (uint32_t k = 0; k < count; k++) {
    float *derivatives = values[k];
    for (size_t s = 0; s < base->signals; s++) {
      float price = base->prices[s];
      for (size_t i = 0; i < RLH_TILE; i++) {
        derivatives[s * RLH_TILE + i] = price * (fabsf(second[i] - (float)k) - 1);
      }
    }
    base->replay->value_backward(base->replay, tile, self->items[k].net, derivatives);
  }
}

#endif
