/* A hook that takes something from its process at an event, once the run has taken so many steps.
 */
#define _POSIX_C_SOURCE 200809L /* NOLINT: this is how setrlimit is asked for */
#include <rlhost/hook.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

typedef struct {
  int32_t event;
  int64_t steps;
} shortage;

static const rlh_param params[] = {RLH_INT(shortage, event, 1, 1, 64, "at which to act"),
                                   RLH_INT(shortage, steps, 0, 0, 1e9, "likewise"),
                                   {0}};

/* What is taken comes from the environment, so that a resumed run can be spared. */
static int notify(void *self, const rlh_hook_host *host, const rlh_event *event) {
  const shortage *hook = self;
  const char *what = getenv("SHORTAGE");
  if (!what || event->kind != (uint32_t)hook->event || (int64_t)event->steps != hook->steps) {
    return RLH_OK;
  }
  if (what[0] == 'w') {
    return chmod(host->folder, 0555);
  }
  int status = setrlimit(what[0] == 'd' ? RLIMIT_FSIZE : RLIMIT_AS, &(struct rlimit){0, 0});
  /* Leaves the heap only its small pieces. */
  static void *volatile taken;
  while (what[0] == 'm' && (taken = malloc(1 << 13))) {
  }
  return status;
}

RLH_HOOK(shortage, .name = "shortage", .events = UINT32_MAX, .notify = notify);
