#include "learner/totals.h"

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
  uint32_t declared = rollout->env->spec.max_steps;
  return *seen_length > 0 ? *seen_length : declared > 0 ? (double)declared : NAN;
}

static double cost_per_step(const rlh_rollout *rollout, size_t cost) {
  size_t count = rollout->env->spec.costs.count;
  rlh_moments all = {0};
  for (const rlh_lane *lane = rollout->lanes; lane < rollout->lanes + rollout->layout->blocks;
       lane++) {
    all = rlh_moments_merge(all, rlh_moments_of(rollout->costs + lane->first_sample * count + cost,
                                                lane->samples, count));
  }
  return all.mean;
}

static double cost_per_episode(const rlh_rollout *rollout, size_t cost) {
  double sum = 0;
  for (guint i = 0; i < rollout->episodes->len; i++) {
    sum += episode_at(rollout, i)->costs[cost];
  }
  return sum / rollout->episodes->len;
}

double rlh_estimate_totals(const rlh_rollout *rollout, const rlh_constraint *constraints,
                           uint32_t count, double *seen_length, double *totals) {
  double length = mean_length(rollout, seen_length);
  gboolean fit = length <= rollout->layout->steps && rollout->episodes->len > 0;
  memset(totals, 0, sizeof *totals * count);
  for (size_t k = 0; count > 0 && k < rollout->env->spec.costs.count; k++) {
    double total = fit ? cost_per_episode(rollout, k) : cost_per_step(rollout, k) * length;
    for (uint32_t i = 0; i < count; i++) {
      totals[i] += constraints[i].weights[k] * total;
    }
  }
  return length;
}
