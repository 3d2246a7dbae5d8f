#include "learner/totals.h"

/* Finished episodes are recent enough to steer by where each env plays this many in the run. */
enum { ENOUGH_EPISODES = 30 };

struct rlh_totals {
  const rlh_rollout *rollout;
  const rlh_host *problem;
  double *costs; /* the estimate for each cost channel */
  /* Kept by checkpoints. */
  double *length;  /* the recent mean; 0 before any episode has ended */
  double *latest;  /* the costs of each env's latest episode */
  uint8_t *played; /* whether it has one */
};

rlh_totals *rlh_totals_new(rlh_arena *arena, rlh_state *state, const rlh_rollout *rollout,
                           const rlh_host *problem) {
  size_t envs = rollout->layout->envs;
  size_t costs = problem->constraint_count ? problem->spec->costs.count : 0;
  rlh_totals *self = rlh_new(arena, rlh_totals, 1);
  *self = (rlh_totals){rollout, problem, rlh_new(arena, double, costs)};
  self->length = rlh_state_new_array(state, double, 1, "totals.length");
  self->latest = rlh_state_new_array(state, double, envs *costs, "totals.latest");
  self->played = rlh_state_new_array(state, uint8_t, envs, "totals.played");
  return self;
}

static const rlh_episode *episode_at(const rlh_rollout *rollout, guint index) {
  return &g_array_index(rollout->episodes, rlh_episode, index);
}

static double mean_length(const rlh_rollout *rollout, double *seen_length) {
  double ended = rollout->episodes->len;
  double steps = 0;
  for (guint i = 0; i < rollout->episodes->len; i++) {
    steps += episode_at(rollout, i)->length;
  }
  if (ended > 0) {
    /* A few episodes move the mean only by their share of the envs. */
    double weight = *seen_length > 0 ? MIN(1, ended / rollout->layout->envs) : 1;
    *seen_length += weight * (steps / ended - *seen_length);
  }
  uint32_t expected = rollout->layout->episode_length;
  return *seen_length > 0 ? *seen_length : expected > 0 ? (double)expected : NAN;
}

static double cost_per_step(const rlh_rollout *rollout, size_t cost) {
  size_t count = rollout->env->spec.costs.count;
  rlh_moments blocks[rollout->layout->blocks];
  for (uint32_t i = 0; i < rollout->lane_count; i++) {
    const rlh_lane *lane = &rollout->lanes[i];
    blocks[rollout->first_block + i] =
        rlh_moments_of(rollout->costs + lane->first_sample * count + cost, lane->samples, count);
  }
  rlh_moments all = {0};
  rlh_rollout_merge(rollout, blocks, 1, &all);
  return all.mean;
}

/* Returns the mean over the episodes that have just ended, and notes each env's latest. */
static double take_ended(const rlh_totals *self, size_t cost) {
  const rlh_rollout *rollout = self->rollout;
  double sum = 0;
  for (guint i = 0; i < rollout->episodes->len; i++) {
    const rlh_episode *episode = episode_at(rollout, i);
    self->latest[cost * rollout->layout->envs + episode->env] = episode->costs[cost];
    self->played[episode->env] = TRUE;
    sum += episode->costs[cost];
  }
  return rollout->episodes->len ? sum / rollout->episodes->len : NAN;
}

/* NAN until every env has finished an episode, as the first to finish are the short ones. */
static double mean_of_latest(const rlh_totals *self, size_t cost) {
  size_t envs = self->rollout->layout->envs;
  double sum = 0;
  for (size_t env = 0; env < envs; env++) {
    sum += self->played[env] ? self->latest[cost * envs + env] : NAN;
  }
  return sum / (double)envs;
}

/* Whole episodes are better than the cost per step, since envs that move in step show only one time
 * of day in a short rollout. */
static double estimate_cost(const rlh_totals *self, size_t cost, double length) {
  const rlh_layout *layout = self->rollout->layout;
  double ended = take_ended(self, cost);
  double total = NAN;
  if (length <= layout->steps) {
    total = ended;
  } else if (length * layout->envs * ENOUGH_EPISODES <= (double)self->problem->total_steps) {
    total = mean_of_latest(self, cost);
  }
  return isnan(total) ? cost_per_step(self->rollout, cost) * length : total;
}

double rlh_totals_update(rlh_totals *self, double *totals) {
  const rlh_host *problem = self->problem;
  double length = mean_length(self->rollout, self->length);
  for (size_t k = 0; problem->constraint_count > 0 && k < problem->spec->costs.count; k++) {
    self->costs[k] = estimate_cost(self, k, length);
  }
  for (uint32_t i = 0; i < problem->constraint_count; i++) {
    totals[i] = rlh_constraint_total(&problem->constraints[i], problem->spec, self->costs);
  }
  return length;
}
