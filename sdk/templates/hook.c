/* Logs each training episode that sets a record, and stops the run once an evaluation reaches a
 * target. <rlhost/hook.h> is the reference. */
#include <rlhost/hook.h>

/* Checkpoints do not keep this. What must outlast an event goes in host->state. */
typedef struct {
  double target;
  double *record;
  rlh_log *log;
} hook;

static const rlh_param params[] = {
    RLH_FLOAT(hook, target, 1e30, -1e30, 1e30, "stop at this mean return"), {0}};

static int create(void *data, const rlh_hook_host *host) {
  hook *self = (hook *)data;
  self->record = (double *)host->state(host, "record", sizeof(double));
  *self->record = -INFINITY;
  self->log = host->log(host, "@NAME@.csv");
  return RLH_OK;
}

static int notify(void *data, const rlh_hook_host *host, const rlh_event *event) {
  hook *self = (hook *)data;
  if (event->kind == RLH_ON_EVALUATION) {
    const rlh_evaluation *result = event->evaluation;
    return result->met && result->total_reward.mean >= self->target ? RLH_ASK_STOP : 0;
  }
  for (uint32_t i = 0; i < event->episode_count; i++) {
    if (event->episodes[i].total_reward > *self->record) {
      *self->record = event->episodes[i].total_reward;
      char line[80];
      int length = snprintf(line, sizeof line, "%s%llu,%g\n",
                            host->length(self->log) ? "" : "steps,return\n",
                            (unsigned long long)event->steps, *self->record);
      host->write(self->log, line, length);
    }
  }
  return RLH_OK;
}

RLH_HOOK(hook, .name = "@NAME@", .events = RLH_ON_EPISODES | RLH_ON_EVALUATION, .create = create,
         .notify = notify);
