/* A policy gradient with a critic, and a multiplier for each constraint. The host owns the
 * networks, the data and the threads. <rlhost/algo.h> and <rlhost/pass.h> are the reference. */
#include <rlhost/kit/critic.h>
#include <rlhost/kit/multipliers.h>

/* Checkpoints do not keep this. What must outlast an iteration goes in host->state. */
typedef struct {
  rlh_schedule learning_rate;
  uint32_t minibatches;
  rlh_critic critic;
  rlh_multipliers multipliers;
} algorithm;

static const rlh_param params[] = {
    RLH_SCHEDULE(algorithm, learning_rate, RLH_LINEAR, 2e-3, 0, 0, 1, "Adam's"),
    RLH_INT(algorithm, minibatches, 4, 1, 64, "steps of Adam on each batch"),
    RLH_CRITIC_PARAMS(algorithm),
    RLH_MULTIPLIER_PARAMS(algorithm),
    {0}};

static int create(void *data, const rlh_host *host) {
  algorithm *self = (algorithm *)data;
  rlh_multipliers_create(&self->multipliers, host);
  return rlh_critic_create(&self->critic, host);
}

/* Gives the derivative of the loss, -ratio * advantage, in each sample's log-probability. Several
 * threads call it at once, so it writes only to its tile. */
static void actor_loss(const void *data, rlh_tile *tile) {
  const algorithm *self = (const algorithm *)data;
  const rlh_scores *scores = tile->score(tile);
  float slopes[RLH_TILE];
  rlh_mixed_advantages(&self->multipliers, tile, slopes);
  for (uint32_t i = 0; i < tile->count; i++) {
    slopes[i] *= -scores->ratio[i];
  }
  tile->score_backward(tile, 0, slopes, 0, 0.01f);
}

static int iterate(void *data, const rlh_host *host) {
  algorithm *self = (algorithm *)data;
  const rlh_batch *batch = host->collect(host);
  if (!batch) {
    return RLH_FAILED;
  }
  rlh_multipliers_update(&self->multipliers, host, batch);
  rlh_multipliers_mix(&self->multipliers, rlh_critic_estimate(&self->critic, host));

  double rate = rlh_schedule_at(self->learning_rate, host->progress);
  rlh_job jobs[] = {{actor_loss, self, host->actor, rate, 1},
                    rlh_critic_job(&self->critic, rate, 1)};
  host->shuffle(host);
  for (uint32_t part = 0; part < self->minibatches; part++) {
    host->pass(host, part, self->minibatches, jobs, 2);
  }
  return RLH_OK;
}

RLH_ALGO(algorithm, .name = "@NAME@", .create = create, .iterate = iterate);
