/* A plugin of ABI 1.0, which must never change. It is told the goal of env.c. */
#include <rlhost/controller.h>

static int begin(void *self, const rlh_briefing *briefing) {
  *(double *)self = *briefing->series(briefing, "goal");
  return RLH_OK;
}

static void act(void *self, uint32_t step, const float *observation, float *action) {
  (void)step, (void)observation;
  *action = (float)*(double *)self;
}

RLH_CONTROLLER(double, .begin = begin, .act = act);
