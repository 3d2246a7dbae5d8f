#include "cli/command.h"
#include "cli/trial.h"
#include "evaluation/baselines.h"

static struct {
  rlh_trial_options trial;
  gboolean baselines;
  char *trace;
  gboolean json;
  char *threads;
} given;

static const GOptionEntry options[] = {
    RLH_TRIAL_OPTIONS(given.trial),
    {"baselines", 0, 0, G_OPTION_ARG_NONE, &given.baselines,
     "Compare with zero, random and the env's controllers", NULL},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &given.trace, "Write a row for each step", "FILE.csv"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &given.json, "Print the result as JSON", NULL},
    {"threads", 0, 0, G_OPTION_ARG_STRING, &given.threads,
     "How many to use, which does not change the result", "N"},
    {0}};

static char *as_json(const rlh_match *match, const rlh_evaluation *evaluation,
                     const rlh_baseline *baselines) {
  g_autoptr(JsonObject) report = rlh_report_json(match->task, match->trial, evaluation);
  if (baselines) {
    rlh_baselines_json(report, match->task, baselines);
  }
  return rlh_json_format(report, TRUE);
}

static char *as_text(const rlh_match *match, const rlh_evaluation *evaluation,
                     const rlh_baseline *baselines) {
  const rlh_agent *agent = match->agent;
  GString *text = g_string_new(agent->name);
  g_string_append(text, ": ");
  rlh_report_text(text, match->task, match->trial, evaluation);
  if (baselines) {
    g_autofree char *file = g_path_get_basename(agent->name);
    rlh_baseline subject = {agent->policy ? "the policy" : file, match->trial, evaluation};
    rlh_baselines_text(text, match->task, &subject, baselines);
  }
  return g_string_free(text, FALSE);
}

static const rlh_evaluation *play(rlh_arena *arena, rlh_evaluator *evaluator,
                                  const rlh_match *match, rlh_keeping keeping, GError **error) {
  if (given.trace) {
    keeping.trace = rlh_trace_open(arena, given.trace, &match->task->env->spec, error);
    if (!keeping.trace) {
      return NULL;
    }
  }
  const rlh_evaluation *evaluation =
      rlh_evaluate(evaluator, arena, match->agent, match->trial, keeping, error);
  return evaluation && (!keeping.trace || rlh_trace_close(keeping.trace, error)) ? evaluation
                                                                                 : NULL;
}

static int run(rlh_arena *arena, char **operands, GError **error) {
  /* A bare config has no policy, so its baselines are compared with doing nothing. */
  if (given.baselines && !given.trial.policy && !g_file_test(operands[0], G_FILE_TEST_IS_DIR)) {
    given.trial.policy = "zero";
  }
  int64_t threads = 0;
  rlh_match match;
  if (!rlh_option_integer("--threads", given.threads, 1, RLH_MAX_THREADS, &threads, error) ||
      !rlh_match_open(arena, operands[0], &given.trial, &match, error)) {
    return RLH_ERROR_INPUT;
  }
  rlh_evaluator *evaluator =
      rlh_evaluator_new(arena, rlh_pool_new(arena, threads), match.task, error);
  rlh_keeping keeping = {given.baselines ? rlh_new(arena, double, match.trial.episodes) : NULL};
  const rlh_evaluation *evaluation =
      evaluator ? play(arena, evaluator, &match, keeping, error) : NULL;
  if (!evaluation) {
    return RLH_ERROR_WORK;
  }
  match.trial.episodes = evaluation->episodes;
  const rlh_baseline *baselines = given.baselines ? rlh_baselines_play(arena, evaluator, match.task,
                                                                       match.trial, keeping.returns)
                                                  : NULL;
  g_autofree char *text = (given.json ? as_json : as_text)(&match, evaluation, baselines);
  (void)fputs(text, stdout);
  return evaluation->met ? 0 : RLH_EXIT_NOT_MET;
}

const rlh_command rlh_eval_command = {
    "eval", "RUN|CONFIG", "Judge a policy, a controller or a schedule", 1, 1, options, run};
