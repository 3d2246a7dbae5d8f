#ifndef RLHOST_ENV_H
#define RLHOST_ENV_H
#include <rlhost/canvas.h>
#include <rlhost/controller.h>
#include <rlhost/plugin.h>
#include <rlhost/random.h>
#include <rlhost/spec.h>
#include <rlhost/table.h>
typedef struct rlh_program {
  const char *const *arguments;
  const char *const *variables;
} rlh_program;
typedef struct rlh_setup rlh_setup;
struct rlh_setup {
  uint32_t size;
  rlh_spec *spec;
  rlh_error *error;
  void *(*allocate)(rlh_setup *setup, size_t bytes);
  const rlh_table *(*read_table)(rlh_setup *setup, const rlh_table_request *request);
  const char *folder;
  const char *(*locate)(rlh_setup *setup, const char *key, const char *path);
  rlh_program worker;
};
typedef struct rlh_copies {
  uint32_t count;
  void *states;
  rlh_rng *rngs;
  const float *actions;
  float *observations;
  float *rewards;
  float *costs;
  float *infos;
  uint8_t *endings;
  const rlh_spec *spec;
  rlh_error *error;
  volatile uint32_t failed;
} rlh_copies;
typedef struct rlh_env {
  rlh_header header;
  const char *name;
  const char *help;
  uint32_t max_steps;
  uint32_t fixed_length;
  uint32_t slow;
  uint32_t state_size;
  const rlh_channel *observations;
  const rlh_channel *actions;
  const rlh_channel *costs;
  const rlh_channel *infos;
  int (*reset)(const void *model, rlh_copies *copies);
  int (*step)(const void *model, rlh_copies *copies);
  int (*setup)(void *model, rlh_setup *setup);
  void (*teardown)(void *model);
  void (*choose)(const void *model, void *state, uint32_t scenario);
  const double *(*series)(const void *model, uint32_t scenario, const char *name);
  const rlh_controller *const *controllers;
  void (*draw)(const void *model, const void *state, const rlh_canvas *canvas);
  int (*create)(const void *model, rlh_copies *copies);
  void (*destroy)(const void *model, rlh_copies *copies);
  uint64_t (*saved_size)(const void *model);
  void (*save)(const void *model, const void *state, void *bytes);
  void (*load)(const void *model, void *state, const void *bytes);
  void (*mask)(const void *model, const void *state, uint8_t *allowed);
  const char *scenario_params;
} rlh_env;
typedef struct rlh_step {
  const float *action;
  rlh_rng *rng;
  float reward;
  float *cost;
  float *info;
  rlh_error *error;
} rlh_step;
#define RLH_ENV(model_type, state_type, ...)                                                       \
  typedef model_type rlh_own_model;                                                                \
  typedef state_type rlh_own_state;                                                                \
  static int rlh_reset_copies(const void *self, rlh_copies *copies) {                              \
    for (size_t i = 0; i < copies->count; i++) {                                                   \
      rlh_own_state *one = (rlh_own_state *)copies->states + i;                                    \
      reset((const rlh_own_model *)self, one, &copies->rngs[i]);                                   \
      observe((const rlh_own_model *)self, one,                                                    \
              copies->observations + i * copies->spec->observations.count);                        \
    }                                                                                              \
    return RLH_OK;                                                                                 \
  }                                                                                                \
  static int rlh_step_copies(const void *self, rlh_copies *copies) {                               \
    for (size_t i = 0; i < copies->count; i++) {                                                   \
      rlh_own_state *one = (rlh_own_state *)copies->states + i;                                    \
      rlh_step turn = rlh_step_of(copies, i);                                                      \
      copies->failed = (uint32_t)i;                                                                \
      int ending = step((const rlh_own_model *)self, one, &turn);                                  \
      if (ending < 0) {                                                                            \
        return RLH_FAILED;                                                                         \
      }                                                                                            \
      copies->endings[i] = (uint8_t)ending;                                                        \
      copies->rewards[i] = turn.reward;                                                            \
      observe((const rlh_own_model *)self, one,                                                    \
              copies->observations + i * copies->spec->observations.count);                        \
    }                                                                                              \
    return RLH_OK;                                                                                 \
  }                                                                                                \
  RLH_EXPORT const rlh_header *rlh_entry(void) {                                                   \
    static rlh_env plugin = {.header = RLH_HEADER(RLH_KIND_ENV, rlh_env, model_type, params),      \
                             __VA_ARGS__};                                                         \
    plugin.state_size = sizeof(state_type);                                                        \
    plugin.observations = obs;                                                                     \
    plugin.actions = actions;                                                                      \
    plugin.costs = costs;                                                                          \
    plugin.reset = rlh_reset_copies;                                                               \
    plugin.step = rlh_step_copies;                                                                 \
    return &plugin.header;                                                                         \
  }                                                                                                \
  struct rlh_env
static inline rlh_step rlh_step_of(const rlh_copies *copies, size_t i) {
  const rlh_spec *spec = copies->spec;
  rlh_step turn = {copies->actions + i * spec->actions.count,
                   &copies->rngs[i],
                   0,
                   copies->costs + i * spec->costs.count,
                   copies->infos + i * spec->infos.count,
                   copies->error};
  for (uint32_t k = 0; k < spec->costs.count; k++) {
    turn.cost[k] = 0;
  }
  for (uint32_t k = 0; k < spec->infos.count; k++) {
    turn.info[k] = 0;
  }
  return turn;
}
#endif
