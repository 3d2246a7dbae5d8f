/* Controllers: hand-written or optimising rivals to a policy, which `rlhost eval` runs by name.
 * An env lists its own. One that needs another library or licence is a plugin of its own, called
 * ENV-NAME, and knows the env only by the names of its parameters and series. */
#ifndef RLHOST_CONTROLLER_H
#define RLHOST_CONTROLLER_H

#include <rlhost/plugin.h>
#include <rlhost/spec.h>

/* What a controller is told before an episode. */
typedef struct rlh_briefing rlh_briefing;
struct rlh_briefing {
  uint32_t size;
  const rlh_spec *spec;
  rlh_error *error;
  /* A numeric parameter of the env; NAN if it has none of that name. */
  double (*parameter)(const rlh_briefing *briefing, const char *name);
  /* A series of the coming scenario, a value a step; NULL if the env has none of that name. */
  const double *(*series)(const rlh_briefing *briefing, const char *name);
};

/* `self` is header.self_size bytes for one episode, zeroed before it. */
typedef struct rlh_controller {
  rlh_header header;
  const char *name;
  const char *help;
  /* [any] Optional. Prepares for an episode. */
  int (*begin)(void *self, const rlh_briefing *briefing);
  /* [any] Writes the action for a step, counted from 0, in the env's units. The host clips it. */
  void (*act)(void *self, uint32_t step, const float *observation, float *action);
} rlh_controller;

/* The header of a controller that an env lists. */
#define RLH_CONTROLLER_HEADER(self) RLH_HEADER(RLH_KIND_CONTROLLER, rlh_controller, self, NULL)

/* Makes a plugin of a controller. Further arguments are fields of rlh_controller, by name. */
#define RLH_CONTROLLER(self, ...)                                                                  \
  RLH_PLUGIN(RLH_KIND_CONTROLLER, rlh_controller, self, NULL, __VA_ARGS__)

#endif
