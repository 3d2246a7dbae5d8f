#include "faults/fixture.h"

void write_config(const char *env, const char *more) {
  test_write("run.cfg", rlh_text(test_arena,
                                 "env = { %s }; algo = \"ppo\"; steps = 400;\n"
                                 "rollout = { envs = 4; steps = 10; }; checkpoint_seconds = 0;\n"
                                 "evaluation = { every = 200; episodes = 2; };\n%s\n",
                                 env, more));
}

void check_fault(outcome result, int status, const char *part, const char *file, int line) {
  check_status(result, status, file, line);
  test_contains(result.err, part, file, line);
}
