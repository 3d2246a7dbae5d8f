#include "cli/command.h"
#include "cli/trial.h"

static rlh_trial_options given;
static const GOptionEntry options[] = {RLH_TRIAL_OPTIONS(given), {0}};

static int run(rlh_arena *arena, char **operands, GError **error) {
  return rlh_trial_report(arena, operands[0], &given, error);
}

const rlh_command rlh_eval_command = {
    "eval", "RUN|CONFIG", "Judge a policy, a controller or a schedule", 1, 1, options, run};
