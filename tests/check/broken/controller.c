/* A controller for the pendulum whose episodes share one count. */
#include <rlhost/controller.h>

static void act(void *self, uint32_t step, const float *observation, float *action) {
  static float calls;
  (void)self;
  *action = sinf(++calls + (float)step) + *observation;
}

RLH_CONTROLLER(char, .act = act);
