#include "cli/client.h"
#include "cli/trial.h"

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

static int run(rlh_arena *arena, char **operands, GError **error) {
  int64_t threads = 0;
  rlhost_evaluation evaluation = {operands[0], .trace = given.trace, .baselines = given.baselines};
  if (!rlh_option_integer("--threads", given.threads, 1, RLH_MAX_THREADS, &threads, error) ||
      !rlh_trial_read(arena, &given.trial, &evaluation, error)) {
    return RLH_ERROR_INPUT;
  }
  evaluation.threads = threads;
  g_auto(rlhost_report) report = {0};
  rlhost_status status = rlhost_evaluate(&evaluation, &report);
  return rlh_conclude(status, given.json ? report.json : report.text, error);
}

const rlh_command rlh_eval_command = {
    "eval", "RUN|CONFIG", "Judge a policy, a controller or a schedule", 1, 1, options, run};
