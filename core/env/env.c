#include "env/env.h"

#include "base/error.h"
#include "base/reserved.h"
#include "config/instance.h"
#include "config/params.h"
#include "env/mask.h"
#include "env/wrappers.h"
#include "table/table.h"
#include "worker/remote.h"

#include <fenv.h>

const rlh_param rlh_env_option_params[] = {
    RLH_INT(rlh_env_options, max_steps, 0, 0, 1e9, "the time limit; 0 keeps the env's own"),
    RLH_INT(rlh_env_options, frame_stack, 1, 1, 1024,
            "how many observations a policy sees at once"),
    RLH_INT(rlh_env_options, action_repeat, 1, 1, 1e6, "how many steps each action is held for"),
    RLH_BOOL(rlh_env_options, isolate, FALSE, "run each copy in a process of its own"),
    RLH_FLOAT(rlh_env_options, step_timeout, 60, 0, 1e6,
              "seconds that a step or a reset may take in another process; 0 for any time"),
    {0}};

typedef struct {
  rlh_setup public;
  rlh_arena *arena;
  const rlh_setting *group;
  rlh_setting *resolved;
} setup_services;

static void *allocate(rlh_setup *setup, size_t bytes) {
  return rlh_allocate(((setup_services *)setup)->arena, bytes);
}

static const rlh_table *read_table(rlh_setup *setup, const rlh_table_request *request) {
  if (RLH_USES_RESERVED(request)) {
    rlh_fail(setup->error, "its request for a table " RLH_RESERVED_CAUSE);
    return NULL;
  }
  g_autoptr(GError) error = NULL;
  const rlh_table *table = rlh_table_read(((setup_services *)setup)->arena, request, &error);
  if (!table) {
    rlh_fail(setup->error, "%s", error->message);
  }
  return table;
}

static const char *locate(rlh_setup *setup, const char *key, const char *path) {
  const setup_services *services = (setup_services *)setup;
  const rlh_setting *given = rlh_setting_get(services->group, key);
  given = given ? given : rlh_setting_get(services->group, "plugin");
  rlh_setting *located = rlh_setting_new(services->arena, RLH_SETTING_TEXT, key);
  located->place = given->place;
  located->folder = given->folder;
  located->text = rlh_adopt(services->arena, g_canonicalize_filename(path, given->folder), g_free);
  rlh_setting_put(services->resolved, located);
  return located->text;
}

static rlh_channels counted(const rlh_channel *items) {
  rlh_channels channels = {0, items};
  while (items && items[channels.count].name) {
    channels.count++;
  }
  return channels;
}

static gboolean check_channels(rlh_channels channels, const char *what, GError **error) {
  if (channels.count > RLH_MAX_CHANNELS) {
    return rlh_bad_input(error, "it has %u %ss, and the limit is %d", channels.count, what,
                         RLH_MAX_CHANNELS);
  }
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (uint32_t i = 0; i < channels.count; i++) {
    const char *name = channels.items[i].name;
    if (!name || !name[0] || !g_utf8_validate(name, -1, NULL)) {
      return rlh_bad_input(error, "%s %u needs a name, in UTF-8", what, i);
    }
    if (RLH_USES_RESERVED(&channels.items[i])) {
      return rlh_bad_input(error, "%s '%s' " RLH_RESERVED_CAUSE, what, name);
    }
    if (!g_hash_table_add(seen, (void *)name)) {
      return rlh_bad_input(error, "it has two %ss named '%s'", what, name);
    }
  }
  return TRUE;
}

static gboolean check_spec(const rlh_env *plugin, const rlh_spec *spec, GError **error) {
  if (!plugin->reset || !plugin->step) {
    return rlh_bad_input(error, "it lacks a reset or a step function");
  }
  if (spec->observations.count == 0 || spec->actions.count == 0) {
    return rlh_bad_input(error, "it needs at least one observation and one action");
  }
  if (spec->scenarios && !plugin->choose) {
    return rlh_bad_input(error, "it has scenarios, but no function to choose one");
  }
  if (spec->masked && !(plugin->mask && rlh_mask_size(spec))) {
    return rlh_bad_input(error, "masks need a mask function and a discrete action");
  }
  if (spec->fixed_length && !spec->max_steps) {
    return rlh_bad_input(error, "it declares fixed_length without max_steps");
  }
  for (const rlh_controller *const *at = plugin->controllers; at && *at; at++) {
    if (!(*at)->name || ((*at)->act && (*at)->header.magic != RLH_MAGIC)) {
      return rlh_bad_input(error, "a controller in its list lacks a name or RLH_CONTROLLER_HEADER");
    }
  }
  if (!check_channels(spec->observations, "observation", error) ||
      !check_channels(spec->actions, "action", error) ||
      !check_channels(spec->costs, "cost", error) || !check_channels(spec->infos, "info", error)) {
    return FALSE;
  }
  uint64_t choices = 0;
  for (uint32_t i = 0; i < spec->actions.count; i++) {
    const rlh_channel *action = &spec->actions.items[i];
    if (!action->choices && !(action->low <= action->high)) {
      return rlh_bad_input(error, "action '%s' has its low bound above its high one", action->name);
    }
    choices += action->choices;
  }
  return choices <= RLH_MAX_CHANNELS ||
         rlh_bad_input(error, "its actions have over %d choices, the limit", RLH_MAX_CHANNELS);
}

static void tear_down(void *data) {
  rlh_simulator *env = data;
  const rlh_env *own = (const rlh_env *)env->module->plugin; /* a stand-in is gone by now */
  if (own->teardown) {
    own->teardown(env->model);
  }
}

static gboolean set_up(rlh_arena *arena, rlh_simulator *env, const rlh_setting *group,
                       rlh_program *worker, GError **error) {
  const rlh_env *plugin = env->plugin;
  env->own_spec = (rlh_spec){.name = plugin->name,
                             .observations = counted(plugin->observations),
                             .actions = counted(plugin->actions),
                             .costs = counted(plugin->costs),
                             .infos = counted(plugin->infos),
                             .max_steps = plugin->max_steps,
                             .fixed_length = plugin->fixed_length,
                             .slow = plugin->slow,
                             .masked = plugin->mask != NULL,
                             .frame_stack = 1,
                             .action_repeat = 1};
  if (!plugin->setup) {
    return TRUE;
  }
  rlh_error failure = {"its setup failed"};
  const char *folder = rlh_adopt(arena, g_path_get_dirname(env->module->path), g_free);
  setup_services services = {
      {sizeof(rlh_setup), &env->own_spec, &failure, allocate, read_table, folder, locate},
      arena,
      group,
      env->resolved};
  int status = plugin->setup(env->model, &services.public);
  fesetenv(FE_DFL_ENV); /* it may have loaded libraries of its own */
  rlh_adopt(arena, env, tear_down);
  *worker = services.public.worker;
  return status == RLH_OK || rlh_bad_input(error, "%s", failure.message);
}

static gboolean prepare(rlh_arena *arena, rlh_simulator *env, const rlh_setting *group,
                        const rlh_env_options *options, GError **error) {
  rlh_spec *spec = &env->own_spec;
  rlh_program worker = {0};
  if (!set_up(arena, env, group, &worker, error) ||
      (worker.arguments && !rlh_remote_attach(arena, env, worker, options, error)) ||
      !check_spec(env->plugin, spec, error) ||
      (!worker.arguments && options->isolate &&
       !rlh_remote_attach(arena, env, worker, options, error))) {
    return FALSE;
  }
  uint32_t limit = (uint32_t)options->max_steps;
  if (limit && !(spec->fixed_length && limit >= spec->max_steps)) {
    spec->max_steps = limit;
    spec->fixed_length = FALSE;
  }
  return rlh_wrap(arena, env, options, error) &&
         (options->frame_stack == 1 ||
          check_channels(env->spec.observations, "observation", error));
}

rlh_simulator *rlh_simulator_new(rlh_arena *arena, const rlh_setting *group, GError **error) {
  rlh_env_options options = {0};
  rlh_instance instance;
  if (!rlh_instance_from_group(arena, &instance, RLH_KIND_ENV, group, rlh_env_option_params,
                               &options, error)) {
    return NULL;
  }
  rlh_simulator *env = rlh_new(arena, rlh_simulator, 1);
  *env = (rlh_simulator){.module = instance.module,
                         .plugin = (const rlh_env *)instance.module->plugin,
                         .model = instance.self,
                         .resolved = instance.resolved};
  if (!prepare(arena, env, group, &options, error)) {
    g_prefix_error(error, "env %s: ", env->plugin->name);
    return NULL;
  }
  return env;
}

int rlh_channel_index(rlh_channels channels, const char *name) {
  for (uint32_t i = 0; i < channels.count; i++) {
    if (g_str_equal(channels.items[i].name, name)) {
      return (int)i;
    }
  }
  return -1;
}

const char **rlh_channel_names(rlh_arena *arena, rlh_channels channels) {
  const char **names = rlh_new(arena, const char *, channels.count + 1);
  for (uint32_t i = 0; i < channels.count; i++) {
    names[i] = channels.items[i].name;
  }
  return names;
}

gboolean rlh_channels_match(rlh_channels given, rlh_channels wanted, const char *what,
                            const char *owner, GError **error) {
  if (given.count != wanted.count) {
    return rlh_bad_input(error, "%s has %u %ss, and the env has %u", owner, given.count, what,
                         wanted.count);
  }
  for (uint32_t i = 0; i < given.count; i++) {
    const rlh_channel *own = &given.items[i];
    if (!g_str_equal(own->name, wanted.items[i].name)) {
      return rlh_bad_input(error, "%s has the %s '%s' where the env has '%s'", owner, what,
                           own->name, wanted.items[i].name);
    }
    if (own->choices != wanted.items[i].choices) {
      return rlh_bad_input(error, "%s has %u choices for the %s '%s', and the env has %u", owner,
                           own->choices, what, own->name, wanted.items[i].choices);
    }
  }
  return TRUE;
}

static gboolean option_matches(const char *key, uint32_t given, uint32_t wanted, GError **error) {
  return given == wanted ||
         rlh_bad_input(error, "it was trained with env.%s = %u, and the env has %u", key, given,
                       wanted);
}

gboolean rlh_wrappers_match(uint32_t frame_stack, uint32_t action_repeat, const rlh_spec *spec,
                            GError **error) {
  return option_matches("frame_stack", frame_stack, spec->frame_stack, error) &&
         option_matches("action_repeat", action_repeat, spec->action_repeat, error);
}
