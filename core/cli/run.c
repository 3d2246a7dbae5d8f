/* rlhost run, and rlhost resume. */
#include "run/run.h"
#include "base/pool.h"
#include "cli/command.h"
#include "run/signals.h"

#include <stdio.h>

static struct {
  char *algo;
  char *seed;
  char **assignments;
  char *out;
  char *threads;
  gboolean quiet;
} given;

/* `resume` takes those from --set on. */
static const GOptionEntry options[] = {
    {"algo", 0, 0, G_OPTION_ARG_FILENAME, &given.algo, "Train with this algorithm", "NAME|PATH"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &given.seed, "Use this seed", "N"},
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &given.out,
     "The run folder; by default a new one in runs/", "DIR"},
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.assignments, "Change a setting", "KEY=VALUE"},
    {"threads", 0, 0, G_OPTION_ARG_FILENAME, &given.threads, "By default one for each processor",
     "N"},
    {"quiet", 0, 0, G_OPTION_ARG_NONE, &given.quiet, "Show no progress", NULL},
    {0}};
enum { FIRST_SHARED_OPTION = 3 };

static int train(rlh_arena *arena, rlh_run_request request, GError **error) {
  int64_t threads = 0;
  if (!rlh_option_integer("--threads", given.threads, 1, RLH_MAX_THREADS, &threads, error)) {
    return RLH_ERROR_INPUT;
  }
  request.threads = threads;
  request.quiet = given.quiet;
  request.stop = rlh_signals_watch();
  const rlh_run_result *result = rlh_run(arena, &request, error);
  if (!result) {
    return RLH_ERROR_WORK;
  }
  if (!result->summary) {
    g_autofree char *folder = g_shell_quote(result->folder);
    (void)fprintf(stderr, "Stopped, with a checkpoint saved. To carry on: rlhost resume %s\n",
                  folder);
    return 128 + atomic_load(request.stop);
  }
  (void)fputs(result->text, stdout);
  return result->met ? 0 : RLH_EXIT_NOT_MET;
}

static int run(rlh_arena *arena, char **operands, GError **error) {
  int64_t seed = 0;
  if (!rlh_option_integer("--seed", given.seed, 0, 1LL << 53, &seed, error)) {
    return RLH_ERROR_INPUT;
  }
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();
  if (given.assignments) {
    g_strv_builder_addv(all, (const char **)given.assignments);
  }
  if (given.algo) {
    g_strv_builder_add(all, rlh_text(arena, "algo=%s", given.algo));
  }
  if (given.seed) {
    g_strv_builder_add(all, rlh_text(arena, "seed=%s", given.seed));
  }
  g_auto(GStrv) assignments = g_strv_builder_end(all);
  return train(arena,
               (rlh_run_request){operands[0], (const char *const *)assignments, .out = given.out},
               error);
}

static int resume(rlh_arena *arena, char **operands, GError **error) {
  return train(
      arena, (rlh_run_request){operands[0], (const char *const *)given.assignments, .resume = TRUE},
      error);
}

const rlh_command rlh_run_command = {"run",   "CONFIG", "Train a policy, and judge it", 1, 1,
                                     options, run};
const rlh_command rlh_resume_command = {"resume", "RUN", "Carry on from the last checkpoint",
                                        1,        1,     options + FIRST_SHARED_OPTION,
                                        resume};
