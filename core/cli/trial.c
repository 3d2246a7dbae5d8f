#include "cli/trial.h"

#include "cli/command.h"
#include "evaluation/choice.h"

gboolean rlh_match_open(rlh_arena *arena, const char *path, const rlh_trial_options *given,
                        rlh_match *match, GError **error) {
  static const char *const none[] = {NULL};
  int64_t episodes = 0;
  int64_t seed = -1;
  if (!rlh_option_integer("--episodes", given->episodes, 1, RLH_MAX_EPISODES, &episodes, error) ||
      !rlh_option_integer("--seed", given->seed, 0, G_MAXINT64, &seed, error)) {
    return FALSE;
  }
  const rlh_task *task = rlh_task_open(
      arena, path, given->assignments ? (const char *const *)given->assignments : none, error);
  const rlh_agent *agent =
      task ? rlh_agent_open(arena, task, given->policy ? given->policy : "best", error) : NULL;
  if (!agent) {
    return FALSE;
  }
  if (agent->episodes && episodes > agent->episodes) {
    return rlh_bad_input(error, "--episodes is %s, and %s has actions for only %u", given->episodes,
                         agent->name, agent->episodes);
  }
  if (agent->notice) {
    (void)fprintf(stderr, "rlhost: %s\n", agent->notice);
  }
  uint32_t usual = agent->episodes ? agent->episodes : task->episodes;
  gboolean sampled = agent->policy && (given->stochastic || task->stochastic);
  *match = (rlh_match){task,
                       agent,
                       {seed < 0 ? task->seed : (uint64_t)seed,
                        episodes ? (uint32_t)episodes : usual, sampled || agent->random}};
  return TRUE;
}
