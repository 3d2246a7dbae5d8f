#include "deploy/fixture.h"

void train_medley(const char *name, const char *algo, const char *env, const char *policy) {
  test_write("medley.cfg",
             rlh_text(test_arena,
                      "env = { plugin = \"medley\"; %s }; policy = { %s }; algo = \"%s\";\n"
                      "algos = { ppo = { learning_rate = 0.03; }; };\n"
                      "steps = 2000; default_hooks = false;\n"
                      "evaluation = { every = 0; episodes = 1; };\n",
                      env, policy, algo));
  outcome result = shell("rlhost run medley.cfg --threads 1 --out %s", name);
  CHECK_STATUS(result, 0);
  REQUIRE(result.status == 0);
}
