/* A plugin that takes its faults from the compiler's command line. Its names are not static on
 * purpose: the C library has a `step`, a `random` and a `timezone` too. */
#include <rlhost/plugin.h>

#ifndef ANSWER
#define ANSWER 1
#endif
#ifndef CHANGE
#define CHANGE
#endif

typedef struct {
  rlh_plugin plugin;
  int (*answer)(void);
} descriptor;

int helper(void);

int timezone = 100;
int random(void) { return ANSWER; }
int step(void) { return random() + timezone - 100; }

const rlh_header *rlh_entry(void) {
  static rlh_param params[] = {{"leak", "", RLH_TYPE_FLOAT, 0, sizeof(float)}, {0}};
  static descriptor probe = {{RLH_HEADER(RLH_KIND_ENV, descriptor, float, params), "probe"}, step};
  rlh_header *header = &probe.plugin.header;
  CHANGE;
  return header;
}
