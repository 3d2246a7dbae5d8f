/* Deterministic policy gradients, with a multiplier for each constraint: TD3 (Fujimoto, van Hoof
 * and Meger 2018), and DDPG (Lillicrap et al. 2016), which lacks its three remedies. */
#ifndef RLH_TD3_H
#define RLH_TD3_H

#include <rlhost/kit/twins.h>

typedef struct {
  rlh_off_policy base;
  double tau;
  float bound_penalty;
  float actor_noise;
  rlh_multipliers multipliers;

  /* The remedies, which are off at zero. */
  uint32_t twin;
  int32_t policy_delay;
  float target_noise;
  float target_noise_clip;

  uint32_t actions;
  rlh_net *actor;
  rlh_net *target_actor;
  rlh_twins critics;
} td3;

#define SHARED_PARAMS                                                                              \
  RLH_OFF_POLICY_PARAMS(td3),                                                                      \
      RLH_FLOAT(td3, tau, 0.02, 0, 1, "how far the targets move in each update of the actor"),     \
      RLH_FLOAT(td3, bound_penalty, 0.01, 0, 100, "pulls an action back from tanh's flat ends"),   \
      RLH_FLOAT(td3, actor_noise, 0, 0, 10,                                                        \
                "on the action that the actor is judged by; 0.1 under constraints"),               \
      RLH_MULTIPLIER_PARAMS(td3)

static void suggest(void *data, const rlh_host *host, rlh_layout *layout) {
  td3 *self = data;
  self->actor_noise = host->constraint_count ? 0.1f : 0;
  rlh_off_policy_suggest(&self->base, host, layout, RLH_HEAD_TANH);
  layout->noise = (rlh_schedule){0.3, 0.1, RLH_GEOMETRIC};
}

static int create(void *data, const rlh_host *host) {
  td3 *self = data;
  if (rlh_off_policy_create(&self->base, host) != RLH_OK) {
    return RLH_FAILED;
  }
  self->actions = host->spec->actions.count;
  self->actor = host->actor;
  self->target_actor = self->base.replay->target(self->base.replay, host->actor, "target_policy");
  rlh_twins_create(&self->critics, &self->base, self->twin ? 2 : 1);
  rlh_multipliers_create(&self->multipliers, host);
  return RLH_OK;
}

static float clip(float value, float bound) {
  value = value < bound ? value : bound;
  return value > -bound ? value : -bound;
}

/* Runs an actor, and adds clipped noise to its draws. */
static void act(const td3 *self, rlh_tile *tile, const rlh_net *actor, uint32_t when,
                float deviation, float most) {
  const rlh_moves *moves = self->base.replay->act(self->base.replay, tile, actor, when);
  for (size_t i = 0; i < (size_t)self->actions * RLH_TILE; i++) {
    moves->draws[i] = clip(moves->draws[i] + clip(deviation * moves->noise[i], most), 1);
  }
}

/* y = r + gamma min Q'(s', pi'(s') + clipped noise). A critic places the edge where a cost begins
 * only roughly, and some noise on the actor too lets a multiplier push it clear. */
static void propose(const void *context, rlh_tile *tile) {
  const td3 *self = context;
  rlh_twins_aim(&self->critics, tile);
  act(self, tile, self->target_actor, RLH_NEXT, self->target_noise, self->target_noise_clip);
  if (self->critics.advisers) {
    act(self, tile, self->actor, RLH_NOW, self->actor_noise, 1);
  }
}

/* The loss is -Q1(s, pi(s)). */
static void actor_loss(const void *context, rlh_tile *tile) {
  const td3 *self = context;
  self->base.replay->act_backward(self->base.replay, tile, 0, self->bound_penalty);
}

static int iterate(void *data, const rlh_host *host) {
  td3 *self = data;
  rlh_off_policy *base = &self->base;
  if (rlh_off_policy_collect(base, host, &self->multipliers, 0) != RLH_OK) {
    return RLH_FAILED;
  }
  const rlh_job proposal = {propose, self};
  const rlh_job improve = {actor_loss,          self,
                           self->actor,         base->actor_rate,
                           base->max_grad_norm, .target = self->target_actor,
                           .tau = self->tau};
  while (rlh_off_policy_next(base)) {
    int waits = self->policy_delay && base->done->updates % self->policy_delay;
    self->critics.advisers = !waits;
    base->replay->pass(base->replay, &proposal, 1);
    rlh_twins_update(&self->critics, waits ? 0 : self->tau);
    if (!waits) {
      base->replay->pass(base->replay, &improve, 1);
    }
  }
  return RLH_OK;
}

#endif
