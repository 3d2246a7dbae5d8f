#ifndef RLHOST_CONTROLLER_H
#define RLHOST_CONTROLLER_H
#include <rlhost/plugin.h>
#include <rlhost/spec.h>
typedef struct rlh_briefing rlh_briefing;
struct rlh_briefing {
  uint32_t size;
  const rlh_spec *spec;
  rlh_error *error;
  double (*parameter)(const rlh_briefing *briefing, const char *name);
  const double *(*series)(const rlh_briefing *briefing, const char *name);
};
typedef struct rlh_controller {
  rlh_header header;
  const char *name;
  const char *help;
  int (*begin)(void *self, const rlh_briefing *briefing);
  void (*act)(void *self, uint32_t step, const float *observation, float *action);
} rlh_controller;
#define RLH_CONTROLLER_HEADER(self) RLH_HEADER(RLH_KIND_CONTROLLER, rlh_controller, self, NULL)
#define RLH_CONTROLLER(self, ...)                                                                  \
  RLH_PLUGIN(RLH_KIND_CONTROLLER, rlh_controller, self, NULL, __VA_ARGS__)
#endif
