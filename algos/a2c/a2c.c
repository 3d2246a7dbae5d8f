/* Advantage actor-critic (Mnih et al. 2016) in its synchronous form: one step on each short
 * rollout, with a multiplier for each constraint. */
#include <rlhost/kit/critic.h>
#include <rlhost/kit/multipliers.h>

typedef struct {
  rlh_schedule learning_rate;
  rlh_schedule entropy;
  rlh_schedule centring;
  float bound_penalty;
  double max_grad_norm;
  rlh_critic critic;
  rlh_multipliers multipliers;

  float entropy_now;
  float centring_now;
  double *mean_entropy;
} a2c;

static const rlh_param params[] = {
    RLH_SCHEDULE(a2c, learning_rate, RLH_LINEAR, 2e-3, 0, 0, 1, "Adam's, for actor and critic"),
    RLH_SCHEDULE(a2c, entropy, RLH_LINEAR, 0, 0, 0, 10, "the weight of the entropy bonus"),
    RLH_SCHEDULE(a2c, centring, RLH_LINEAR, 0, 0, 0, 100,
                 "pulls actions to the middle of their range; [0.02, 0] for paired scenarios"),
    RLH_FLOAT(a2c, bound_penalty, 1, 0, 100, "pulls back a mean action that is out of bounds"),
    RLH_FLOAT(a2c, max_grad_norm, 1, 0, 1e6, "longer gradients are cut to this; 0 for never"),
    RLH_CRITIC_PARAMS(a2c),
    RLH_MULTIPLIER_PARAMS(a2c),
    {0}};

static void suggest(void *data, const rlh_host *host, rlh_layout *layout) {
  a2c *self = data;
  layout->envs = layout->envs < 8 ? layout->envs : 8;
  layout->steps = 32;
  self->critic.lambda = 0.95;
  rlh_critic_suggest(&self->critic, host, layout);
  if (rlh_has_paired_scenarios(host)) {
    self->centring = (rlh_schedule){0.02, 0, RLH_LINEAR};
  }
}

static int create(void *data, const rlh_host *host) {
  a2c *self = data;
  self->mean_entropy = host->metric(host, "entropy", "");
  rlh_multipliers_create(&self->multipliers, host);
  return rlh_critic_create(&self->critic, host);
}

/* The loss is -log-probability * advantage, less the entropy bonus. */
static void policy_gradient(const void *context, rlh_tile *tile) {
  const a2c *self = context;
  const rlh_scores *scores = tile->score(tile);
  float derivatives[RLH_TILE];
  rlh_mixed_advantages(&self->multipliers, tile, derivatives);
  for (uint32_t i = 0; i < tile->count; i++) {
    derivatives[i] = -derivatives[i];
    tile->sums[0] += scores->entropy[i];
  }
  tile->centre(tile, self->centring_now);
  tile->score_backward(tile, 0, derivatives, -self->entropy_now, self->bound_penalty);
}

static int iterate(void *data, const rlh_host *host) {
  a2c *self = data;
  const rlh_batch *batch = host->collect(host);
  if (!batch) {
    return RLH_FAILED;
  }
  rlh_multipliers_update(&self->multipliers, host, batch);
  rlh_multipliers_mix(&self->multipliers, rlh_critic_estimate(&self->critic, host));
  self->centring_now = (float)rlh_schedule_at(self->centring, host->progress);
  self->entropy_now = (float)rlh_schedule_at(self->entropy, host->progress);
  double rate = rlh_schedule_at(self->learning_rate, host->progress);
  const rlh_job jobs[] = {{policy_gradient, self, host->actor, rate, self->max_grad_norm,
                           .mean_count = 1, .means = self->mean_entropy},
                          rlh_critic_job(&self->critic, rate, self->max_grad_norm)};
  host->pass(host, 0, 1, jobs, 2);
  return RLH_OK;
}

RLH_ALGO(a2c, .name = "a2c", .help = "Advantage actor-critic", .suggest = suggest, .create = create,
         .iterate = iterate);
