#include "cli/trial.h"

#include "cli/client.h"

static gboolean read_options(rlh_arena *arena, const rlh_trial_options *given,
                             rlhost_evaluation *evaluation, GError **error) {
  int64_t episodes = 0;
  int64_t threads = 0;
  int64_t *seed = rlh_new(arena, int64_t, 1);
  if (!rlh_option_integer("--threads", given->threads, 1, RLH_MAX_THREADS, &threads, error) ||
      !rlh_option_integer("--episodes", given->episodes, 1, RLH_MAX_EPISODES, &episodes, error) ||
      !rlh_option_integer("--seed", given->seed, 0, G_MAXINT64, seed, error)) {
    return FALSE;
  }
  evaluation->settings = (const char *const *)given->assignments;
  evaluation->policy = given->policy;
  evaluation->seed = given->seed ? (const uint64_t *)seed : NULL;
  evaluation->episodes = episodes;
  evaluation->threads = threads;
  evaluation->stochastic = given->stochastic;
  return TRUE;
}

gboolean rlh_match_open(rlh_arena *arena, const char *path, const rlh_trial_options *given,
                        rlh_match *match, GError **error) {
  rlhost_evaluation evaluation = {path};
  return read_options(arena, given, &evaluation, error) &&
         rlh_match_make(arena, &evaluation, match, error);
}

int rlh_trial_report(rlh_arena *arena, const char *path, const rlh_trial_options *given,
                     GError **error) {
  rlhost_evaluation evaluation = {path, .trace = given->trace, .baselines = given->baselines};
  if (!read_options(arena, given, &evaluation, error)) {
    return RLH_ERROR_INPUT;
  }
  g_auto(rlhost_report) report = {0};
  rlhost_status status = rlhost_evaluate(&evaluation, &report);
  return rlh_conclude(status, given->json ? report.json : report.text, error);
}
