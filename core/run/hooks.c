#include "run/hooks.h"

#include "base/error.h"

static rlh_hooks *hooks_of(const rlh_hook_host *host) { return (rlh_hooks *)host; }

static const rlh_hook *plugin_of(const rlh_instance *hook) {
  return (const rlh_hook *)hook->module->plugin;
}

static void *state(const rlh_hook_host *host, const char *name, size_t bytes) {
  const rlh_hooks *hooks = hooks_of(host);
  return rlh_state_add(hooks->state, NULL, bytes, "hook.%s.%s", hooks->creating, name);
}

static double *metric(const rlh_hook_host *host, const char *tag) {
  return rlh_metrics_add(hooks_of(host)->metrics, tag, tag);
}

rlh_log *rlh_hooks_add_log(rlh_hooks *hooks, const char *name) {
  rlh_log *log = rlh_log_new(hooks->arena, hooks->state, name);
  g_ptr_array_add(hooks->logs, log);
  return log;
}

static rlh_log *add_log(const rlh_hook_host *host, const char *name) {
  return rlh_hooks_add_log(hooks_of(host), name);
}

static void say(const rlh_hook_host *host, const char *message) {
  rlh_display_notice(hooks_of(host)->display, "%s", message);
}

rlh_hooks *rlh_hooks_new(rlh_arena *arena, rlh_state *run_state, rlh_metrics *metrics,
                         rlh_display *display, const rlh_plan *plan) {
  rlh_hooks *hooks = rlh_new(arena, rlh_hooks, 1);
  *hooks =
      (rlh_hooks){.host = {.size = sizeof(rlh_hook_host),
                           .constraint_count = plan->task->constraint_count,
                           .constraints = plan->task->constraints,
                           .spec = &plan->env->spec,
                           .algo = plan->algo.module->plugin->name,
                           .total_steps = plan->run.steps,
                           .error = &hooks->failure,
                           .state = state,
                           .metric = metric,
                           .log = add_log,
                           .write = rlh_log_write,
                           .write_cell = rlh_log_write_cell,
                           .length = rlh_log_length,
                           .say = say},
                  .arena = arena,
                  .state = run_state,
                  .metrics = metrics,
                  .display = display,
                  .plan = plan,
                  .logs = rlh_adopt(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref),
                  .failure = {"it failed, and gave no reason"}};
  return hooks;
}

static void destroy(void *data) {
  const rlh_instance *hook = data;
  if (plugin_of(hook)->destroy) {
    plugin_of(hook)->destroy(hook->self);
  }
}

static gboolean check_log_names(const rlh_hooks *hooks, GError **error) {
  for (guint i = 0; i < hooks->logs->len; i++) {
    const char *name = rlh_log_name(hooks->logs->pdata[i]);
    gboolean taken = !name[0] || strchr(name, '/') || g_str_equal(name, "config.cfg");
    for (guint j = 0; j < i; j++) {
      taken |= g_str_equal(name, rlh_log_name(hooks->logs->pdata[j]));
    }
    if (taken) {
      return rlh_bad_input(error, "hook %s: a log needs a file name of its own, not '%s'",
                           hooks->creating, name);
    }
  }
  return TRUE;
}

gboolean rlh_hooks_create(rlh_hooks *hooks, GError **error) {
  for (uint32_t i = 0; i < hooks->plan->hook_count; i++) {
    rlh_instance *hook = &hooks->plan->hooks[i];
    const rlh_hook *plugin = plugin_of(hook);
    if (!plugin->notify) {
      return rlh_bad_input(error, "hook %s: it lacks a notify function", plugin->name);
    }
    hooks->creating = plugin->name;
    int status = plugin->create ? plugin->create(hook->self, &hooks->host) : RLH_OK;
    rlh_adopt(hooks->arena, hook, destroy);
    if (status != RLH_OK) {
      return rlh_bad_input(error, "hook %s: %s", plugin->name, hooks->failure.message);
    }
    if (!check_log_names(hooks, error)) {
      return FALSE;
    }
  }
  return TRUE;
}

gboolean rlh_hooks_open(rlh_hooks *hooks, const char *folder, double start_time, GError **error) {
  hooks->host.folder = folder;
  hooks->host.start_time = start_time;
  for (guint i = 0; i < hooks->logs->len; i++) {
    if (!rlh_log_open(hooks->logs->pdata[i], folder, error)) {
      return FALSE;
    }
  }
  return TRUE;
}

gboolean rlh_hooks_flush(rlh_hooks *hooks, GError **error) {
  for (guint i = 0; i < hooks->logs->len; i++) {
    if (!rlh_log_flush(hooks->logs->pdata[i], error)) {
      return FALSE;
    }
  }
  return TRUE;
}

gboolean rlh_hooks_notify(rlh_hooks *hooks, rlh_event event, int *requests, GError **error) {
  event.metric_count = hooks->metrics->list->len;
  event.metrics = (const rlh_metric *)hooks->metrics->list->data;
  for (uint32_t i = 0; i < hooks->plan->hook_count; i++) {
    const rlh_instance *hook = &hooks->plan->hooks[i];
    const rlh_hook *plugin = plugin_of(hook);
    int asked = plugin->events & event.kind ? plugin->notify(hook->self, &hooks->host, &event) : 0;
    if (asked < 0) {
      return rlh_failure(error, "hook %s: %s", plugin->name, hooks->failure.message);
    }
    *requests |= asked;
  }
  return TRUE;
}
