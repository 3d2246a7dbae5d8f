/* The same for an env with the batched functions, round a simulator with memory of its own. */
#include <rlhost/env.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *fault;
} model;

typedef struct {
  float place;
  float speed;
} simulator;

static const rlh_param params[] = {RLH_TEXT(model, fault, "", "what is wrong"), {0}};
static const rlh_channel obs[] = {{"place"}, {0}};
static const rlh_channel actions[] = {{"push", -INFINITY, INFINITY}, {0}};
static const rlh_channel costs[] = {{"speed"}, {0}};

#define HAS(name) (strcmp(((const model *)self)->fault, name) == 0)

static int create(const void *self, rlh_copies *copies) {
  simulator *all = calloc(copies->count, sizeof *all);
  for (size_t i = 0; i < copies->count; i++) {
    ((simulator **)copies->states)[i] = HAS("shared") ? all : all + i;
  }
  return RLH_OK;
}

static void destroy(const void *self, rlh_copies *copies) {
  (void)self;
  free(*(simulator **)copies->states);
}

static int reset(const void *self, rlh_copies *copies) {
  for (size_t i = 0; i < copies->count; i++) {
    simulator *one = ((simulator **)copies->states)[i];
    copies->observations[i] = one->place = rlh_uniform(&copies->rngs[i], -1, 1);
    one->speed = HAS("kept") ? one->speed : 0;
  }
  return RLH_OK;
}

static int step(const void *self, rlh_copies *copies) {
  for (size_t i = 0; i < copies->count; i++) {
    simulator *one = ((simulator **)copies->states)[i];
    one->speed += copies->actions[HAS("first-row") ? 0 : i];
    copies->observations[i] = copies->rewards[i] = one->place += one->speed;
    if (!HAS("no-cost")) {
      copies->costs[i] = fabsf(one->speed);
    }
    if (!HAS("no-ending")) {
      copies->endings[i] = RLH_CONTINUE;
    }
  }
  return RLH_OK;
}

static uint64_t saved_size(const void *self) {
  return HAS("half-saved") ? sizeof(float) : sizeof(simulator);
}

static void save(const void *self, const void *state, void *bytes) {
  memcpy(bytes, *(simulator *const *)state, saved_size(self));
}

static void load(const void *self, void *state, const void *bytes) {
  memcpy(*(simulator **)state, bytes, saved_size(self));
}

RLH_PLUGIN(RLH_KIND_ENV, rlh_env, model, params, .max_steps = 30, .state_size = sizeof(simulator *),
           .observations = obs, .actions = actions, .costs = costs, .reset = reset, .step = step,
           .create = create, .destroy = destroy, .saved_size = saved_size, .save = save,
           .load = load);
