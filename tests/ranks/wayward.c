/* An algorithm that reads the batch outside a pass, where each rank sees other samples. */
#include <rlhost/algo.h>
#include <string.h>

typedef struct {
  float *parameters;
} wayward;

static const rlh_param params[] = {{0}};

static int create(void *self, const rlh_host *host) {
  ((wayward *)self)->parameters =
      host->scratch(host, sizeof(float) * host->parameter_count(host->actor));
  return RLH_OK;
}

static int iterate(void *self, const rlh_host *host) {
  float *parameters = ((wayward *)self)->parameters;
  const rlh_batch *batch = host->collect(host);
  if (batch) {
    memcpy(parameters, host->parameters(host->actor),
           sizeof(float) * host->parameter_count(host->actor));
    parameters[0] = batch->observations[0];
    host->set_parameters(host->actor, parameters);
  }
  return RLH_OK;
}

RLH_ALGO(wayward, .name = "wayward", .create = create, .iterate = iterate);
