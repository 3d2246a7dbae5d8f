/* Writes monitor.csv: a row for each training episode, as Stable-Baselines3's Monitor does. */
#include "decimal.h"

#include <rlhost/hook.h>
#include <stdlib.h>

enum { FIXED_COLUMNS = 4 };

typedef struct {
  rlh_log *log;
  uint64_t *microseconds; /* the `t` of the last row */
  char *row;
} monitor;

static const rlh_param params[] = {{0}};

static int create(void *self, const rlh_hook_host *host) {
  monitor *hook = self;
  hook->log = host->log(host, "monitor.csv");
  hook->microseconds = host->state(host, "microseconds", sizeof *hook->microseconds);
  size_t columns = (size_t)FIXED_COLUMNS + host->spec->costs.count + host->spec->infos.count;
  hook->row = malloc((columns + 1) * DECIMAL_ROOM);
  return hook->row ? RLH_OK : rlh_fail(host->error, "out of memory");
}

static void write_text(const monitor *hook, const rlh_hook_host *host, const char *text) {
  host->write(hook->log, text, strlen(text));
}

static void write_json_text(const monitor *hook, const rlh_hook_host *host, const char *text) {
  for (; *text; text++) {
    char escape[8] = {*text};
    if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
      (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*text);
    }
    write_text(hook, host, escape);
  }
}

static int write_names(const monitor *hook, const rlh_hook_host *host, const char *prefix,
                       rlh_channels channels) {
  for (uint32_t i = 0; i < channels.count; i++) {
    size_t size = strlen(prefix) + strlen(channels.items[i].name) + 1;
    char *name = malloc(size);
    if (!name) {
      return rlh_fail(host->error, "out of memory");
    }
    (void)snprintf(name, size, "%s%s", prefix, channels.items[i].name);
    write_text(hook, host, ",");
    host->write_cell(hook->log, name);
    free(name);
  }
  return RLH_OK;
}

static int write_header(const monitor *hook, const rlh_hook_host *host) {
  *put_fixed(hook->row, (uint64_t)(host->start_time * 1e6), 6) = '\0';
  write_text(hook, host, "#{\"t_start\": ");
  write_text(hook, host, hook->row);
  write_text(hook, host, ", \"env_id\": \"");
  write_json_text(hook, host, host->spec->name);
  write_text(hook, host, "\"}\nr,l,t,env");
  if (write_names(hook, host, "cost_", host->spec->costs) != RLH_OK ||
      write_names(hook, host, "info_", host->spec->infos) != RLH_OK) {
    return RLH_FAILED;
  }
  write_text(hook, host, "\n");
  return RLH_OK;
}

static char *put_numbers(char *at, const double *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    *at++ = ',';
    at = put_number(at, values[i]);
  }
  return at;
}

static void write_rows(const monitor *hook, const rlh_hook_host *host, const rlh_event *event) {
  uint64_t now = (uint64_t)(event->seconds * 1e6);
  for (uint32_t i = 0; i < event->episode_count; i++) {
    const rlh_episode *episode = &event->episodes[i];
    /* The reader sorts by `t`, and would shuffle rows that shared one. */
    *hook->microseconds = now > *hook->microseconds ? now : *hook->microseconds + 1;

    char *at = put_number(hook->row, episode->total_reward);
    *at++ = ',';
    at = put_fixed(at, episode->length, 0);
    *at++ = ',';
    at = put_fixed(at, *hook->microseconds, 6);
    *at++ = ',';
    at = put_fixed(at, episode->env, 0);
    at = put_numbers(at, episode->costs, host->spec->costs.count);
    at = put_numbers(at, episode->infos, host->spec->infos.count);
    *at++ = '\n';
    host->write(hook->log, hook->row, (size_t)(at - hook->row));
  }
}

static int notify(void *self, const rlh_hook_host *host, const rlh_event *event) {
  const monitor *hook = self;
  if (event->kind == RLH_ON_START) {
    return host->length(hook->log) == 0 ? write_header(hook, host) : RLH_OK;
  }
  write_rows(hook, host, event);
  return RLH_OK;
}

static void destroy(void *self) { free(((monitor *)self)->row); }

RLH_HOOK(monitor, .name = "monitor", .help = "writes monitor.csv, a row for each training episode",
         .events = RLH_ON_START | RLH_ON_EPISODES, .create = create, .notify = notify,
         .destroy = destroy);
