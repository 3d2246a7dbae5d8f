#include "cli/trial.h"

#include "cli/command.h"

gboolean rlh_trial_read(rlh_arena *arena, const rlh_trial_options *given,
                        rlhost_evaluation *evaluation, GError **error) {
  int64_t episodes = 0;
  int64_t *seed = rlh_new(arena, int64_t, 1);
  if (!rlh_option_integer("--episodes", given->episodes, 1, RLH_MAX_EPISODES, &episodes, error) ||
      !rlh_option_integer("--seed", given->seed, 0, G_MAXINT64, seed, error)) {
    return FALSE;
  }
  evaluation->settings = (const char *const *)given->assignments;
  evaluation->policy = given->policy;
  evaluation->seed = given->seed ? (const uint64_t *)seed : NULL;
  evaluation->episodes = episodes;
  evaluation->stochastic = given->stochastic;
  return TRUE;
}

gboolean rlh_match_open(rlh_arena *arena, const char *path, const rlh_trial_options *given,
                        rlh_match *match, GError **error) {
  rlhost_evaluation evaluation = {path};
  return rlh_trial_read(arena, given, &evaluation, error) &&
         rlh_match_make(arena, &evaluation, match, error);
}
