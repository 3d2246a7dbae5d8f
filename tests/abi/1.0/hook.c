/* A plugin of ABI 1.0, which must never change. It logs a line at each evaluation,
 * and stops the run at a number of steps. */
#include <rlhost/hook.h>

typedef struct {
  uint64_t stop_at;
  double *spent;
  rlh_log *log;
} hook;

static const rlh_param params[] = {RLH_INT(hook, stop_at, 1e9, 0, 1e9, "steps"), {0}};

static int create(void *data, const rlh_hook_host *host) {
  hook *self = data;
  self->spent = host->state(host, "spent", sizeof(double));
  self->log = host->log(host, "old.txt");
  return RLH_OK;
}

static int notify(void *data, const rlh_hook_host *host, const rlh_event *event) {
  hook *self = data;
  for (uint32_t i = 0; i < event->episode_count; i++) {
    *self->spent += event->episodes[i].costs[0];
  }
  if (event->kind == RLH_ON_EVALUATION) {
    char line[200];
    int length = snprintf(line, sizeof line, "%s %s %g %g %u\n", host->algo, event->metrics[1].name,
                          *self->spent, event->evaluation->costs[0].mean,
                          event->evaluation->verdicts[1].episodes_over);
    host->write(self->log, line, length);
  }
  return event->steps >= self->stop_at ? RLH_ASK_STOP : RLH_OK;
}

RLH_HOOK(hook, .name = "old", .events = RLH_ON_EPISODES | RLH_ON_EVALUATION, .create = create,
         .notify = notify);
