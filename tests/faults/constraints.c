/* Limits that are zero, out of reach or in odd units, under the algorithms that tests/trust_region
 * does not try. */
#include "faults/fixture.h"

typedef struct {
  const char *name;
  const char *problem;
  double best; /* the return with no limit */
  const char *settings;
} algorithm;

static const algorithm algorithms[] = {{"acktr", "line", 1, "--set steps=2e5"},
                                       {"sac", "line", 1, "--set algos.sac.minibatch=32"},
                                       {"td3", "line", 1, "--set algos.td3.minibatch=32"},
                                       {"ddpg", "line", 1, "--set algos.ddpg.minibatch=32"},
                                       {"dqn", "offers", 5, "--set algos.dqn.minibatch=32"}};

#define EACH_ALGORITHM(each) /* NOLINTNEXTLINE */                                                  \
  for (const algorithm *each = algorithms; each < algorithms + G_N_ELEMENTS(algorithms); each++)

static outcome train(const algorithm *algo, const char *options) {
  outcome result =
      shell("rm -rf run; rlhost run '" SOURCE_FOLDER "/tests/trust_region/problems/%s.cfg' "
            "--algo %s --out run --threads 1 --quiet --set default_hooks=false --set steps=3000 "
            "--set evaluation.every=0 --set 'policy.hidden=[16, 16]' %s %s",
            algo->problem, algo->name, algo->settings, options);
  REQUIRE(test_read("run/summary.json"));
  CHECK(!strstr(test_read("run/progress.csv"), "nan"));
  return result;
}

static double last_return(void) { return mean_return("run"); }

TEST(acktr_and_the_replay_algorithms_learn_under_a_limit_of_zero_on_a_cost_of_zero) {
  EACH_ALGORITHM(algo) {
    CHECK_STATUS(train(algo, "--set 'constraints=({costs=[\"b\"]; limit=0;})'"), 0);
    CHECK_NEAR(last_return() / algo->best, 1, 0.1);
  }
}

TEST(acktr_and_the_replay_algorithms_name_a_limit_out_of_reach) {
  EACH_ALGORITHM(algo) {
    CHECK_FAULT(train(algo, "--set env.least_cost=10 --set constraints.0.limit=5"), 3,
                "'a' looks unreachable");
  }
}

TEST(acktr_and_the_replay_algorithms_learn_the_same_in_other_units) {
  EACH_ALGORITHM(algo) {
    double limit = algo->best * 0.4;
    train(algo, rlh_text(test_arena, "--set constraints.0.limit=%g", limit));
    double plain = last_return();
    train(algo, rlh_text(test_arena,
                         "--set env.reward_unit=1000 --set env.a_unit=1000 "
                         "--set constraints.0.limit=%g",
                         1000 * limit));
    CHECK_NEAR(last_return() / 1000, plain, 0.1 * algo->best);
  }
}
