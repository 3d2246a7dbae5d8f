#include "envs/player.h"

#include "config/params.h"

static rlh_simulator *set_up(const char *plugin, const char *settings, GError **error) {
  rlh_setting *group = rlh_setting_new(test_arena, RLH_SETTING_GROUP, "env");
  char *line = g_strchomp(rlh_text(test_arena, "plugin=%s %s", plugin, settings));
  char **words = rlh_adopt(test_arena, g_strsplit(line, " ", 0), (GDestroyNotify)g_strfreev);
  for (; *words; words++) {
    REQUIRE(rlh_setting_assign(test_arena, group, *words, NULL));
  }
  return rlh_simulator_new(test_arena, group, error);
}

player *player_new(const char *plugin, const char *settings) {
  const rlh_simulator *env = set_up(plugin, settings, NULL);
  REQUIRE(env);
  rlh_block *block = rlh_block_new(test_arena, env, 0, 1, NULL);
  REQUIRE(block);
  player *p = rlh_new(test_arena, player, 1);
  *p = (player){env, block, env->spec, block->copies, .costs = block->totals + 1};
  return p;
}

const char *player_refusal(const char *plugin, const char *settings) {
  g_autoptr(GError) error = NULL;
  return set_up(plugin, settings, &error) ? NULL : rlh_text(test_arena, "%s", error->message);
}

void player_reset(player *p, uint32_t number) {
  REQUIRE(rlh_block_reset(p->block, 0, number, (rlh_rng){number, 0}, number, NULL));
  p->steps = 0;
  p->reward = 0;
}

int player_step(player *p, const float *action) {
  memcpy(p->block->actions, action, p->spec.actions.count * sizeof *action);
  REQUIRE(rlh_block_step(p->block, 0, 1, NULL));
  p->steps = *p->block->lengths;
  p->reward = *p->block->totals;
  return *p->copy.endings;
}

typedef struct {
  rlh_briefing public;
  const rlh_simulator *env;
  uint32_t scenario;
} briefing;

static double parameter(const rlh_briefing *public, const char *name) {
  const rlh_simulator *env = ((const briefing *)public)->env;
  return rlh_params_number(env->plugin->header.params, env->model, name);
}

static const double *series(const rlh_briefing *public, const char *name) {
  const briefing *b = (const briefing *)public;
  return b->env->plugin->series(b->env->model, b->scenario, name);
}

static const rlh_controller *find_controller(const player *p, const char *name) {
  const rlh_controller *const *listed = p->env->plugin->controllers;
  while (!g_str_equal((*listed)->name, name)) {
    listed++;
  }
  if ((*listed)->act) {
    return *listed;
  }
  const char *plugin = rlh_text(test_arena, "%s-%s", p->spec.name, name);
  const rlh_module *module = rlh_module_load(test_arena, plugin, NULL, RLH_KIND_CONTROLLER, NULL);
  REQUIRE(module);
  return (const rlh_controller *)module->plugin;
}

void player_control(player *p, const char *controller, uint32_t scenario) {
  const rlh_controller *found = find_controller(p, controller);
  void *self = rlh_allocate(test_arena, found->header.self_size);
  float *action = rlh_new(test_arena, float, p->spec.actions.count);
  rlh_error failure;
  briefing b = {{sizeof b.public, &p->spec, &failure, parameter, series}, p->env, scenario};
  REQUIRE(found->begin(self, &b.public) == RLH_OK);
  player_reset(p, scenario);
  do {
    found->act(self, p->steps, p->copy.observations, action);
  } while (!player_step(p, action));
}
