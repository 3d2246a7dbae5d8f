/* Logs the number of each iteration, with the fault that its parameter picks. */
#include <rlhost/hook.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const char *fault;
  uint32_t *count;
  uint32_t unsaved;
  rlh_log *log;
} hook;

static const rlh_param params[] = {RLH_TEXT(hook, fault, "", "what is wrong"), {0}};

#define HAS(name) (strcmp(self->fault, name) == 0)
static uint32_t events_seen;

static int create(void *data, const rlh_hook_host *host) {
  hook *self = data;
  self->count = HAS("unsaved")  ? &self->unsaved
                : HAS("global") ? &events_seen
                                : host->state(host, "count", sizeof *self->count);
  self->log = host->log(host, "count.bin");
  return RLH_OK;
}

static int notify(void *data, const rlh_hook_host *host, const rlh_event *event) {
  hook *self = data;
  while (HAS("hang") && event->steps) {
    sleep(1);
  }
  ++*self->count;
  host->write(self->log, self->count, sizeof *self->count);
  return RLH_OK;
}

RLH_HOOK(hook, .events = RLH_ON_ITERATION, .create = create, .notify = notify);
