/* A stand-in for the host, which shows one bundled hook whatever events a test makes up. */
#ifndef RLH_TESTS_HOOKS_HOST_H
#define RLH_TESTS_HOOKS_HOST_H

#include "support/test.h"

#include <rlhost/hook.h>

/* The env has the costs "grid" and "a,b", and the info "level". */
enum { COSTS = 2 };

typedef struct {
  rlh_hook_host host;
  const rlh_hook *hook;
  void *self;
  GString *log;
  int created; /* what `create` returned */
} bench;

/* `settings` is a group in the syntax of a config. */
bench *bench_new(const char *plugin, const char *settings, const rlh_constraint *constraints,
                 uint32_t constraint_count);

/* Each returns the hook's requests. */
int bench_notify(bench *at, rlh_event event);
/* `means` has one for each constraint, which gets a margin of 1. */
int bench_evaluate(bench *at, double total_reward, const double *means);

#endif
