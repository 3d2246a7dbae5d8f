/* Chooses the policy that goes into best.safetensors. */
#include <rlhost/kit/standing.h>

typedef struct {
  rlh_standing *best;
} keep_best;

static const rlh_param params[] = {{0}};

static int create(void *self, const rlh_hook_host *host) {
  keep_best *hook = self;
  hook->best = rlh_standing_new(host);
  return RLH_OK;
}

static int notify(void *self, const rlh_hook_host *host, const rlh_event *event) {
  keep_best *hook = self;
  return rlh_standing_offer(hook->best, host, event->evaluation, 0) ? RLH_ASK_KEEP : RLH_OK;
}

RLH_HOOK(keep_best, .name = "keep-best",
         .help = "keeps the policy with the highest return within the limits",
         .events = RLH_ON_EVALUATION, .create = create, .notify = notify);
