/* An env that counts its steps, perhaps in a global, and can go wrong in one copy of a run. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include <rlhost/env.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { NONE, CRASH, EXIT, HANG, PRINT };

typedef struct {
  uint32_t global;
  int32_t fault;
  uint32_t length;
} model;

typedef struct {
  int count;
  float luck;
} state;

static const rlh_param params[] = {
    RLH_BOOL(model, global, 0, "count in a global"),
    RLH_CHOICE(model, fault, "none|crash|exit|hang|print", "at step 3, where the action is 1"),
    RLH_INT(model, length, 0, 0, 100, "terminate after this many steps; 0 for 3 to 9"),
    {0}};
static const rlh_channel obs[] = {{"count"}, {"luck"}, {0}};
static const rlh_channel actions[] = {{"push", 0, 1}, {0}};
static const rlh_channel costs[] = {{"wear"}, {0}};
static const rlh_channel infos[] = {{"mean"}, {"most", .reduce = RLH_MAX}, {0}};

static int global_count;

static void reset(const model *m, state *s, rlh_rng *rng) {
  if (m->global) {
    global_count = 0;
  }
  s->luck = (float)(m->length ? m->length : 3 + rlh_below(rng, 7));
}

static void observe(const model *m, const state *s, float *out) {
  out[0] = (float)(m->global ? global_count : s->count);
  out[1] = s->luck;
}

static void go_wrong(int fault) {
  if (fault == CRASH) {
    (void)raise(SIGSEGV);
  } else if (fault == EXIT) {
    exit(0);
  } else if (fault == HANG) {
    pause();
  } else if (fault == PRINT) {
    puts("chatter");
  }
}

static int step(const model *m, state *s, rlh_step *t) {
  if (s->count == 3 && t->action[0] == 1) {
    go_wrong(m->fault);
  }
  s->count++;
  float count = (float)(m->global ? ++global_count : s->count);
  t->reward = count * t->action[0];
  t->cost[0] = rlh_uniform(t->rng, 0, 1);
  t->info[0] = t->info[1] = count;
  return count >= s->luck ? RLH_TERMINATED : RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "unruly", .max_steps = 100, .infos = infos);
