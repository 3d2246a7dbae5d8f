/* Action masks. The doors env fails if a masked action ever reaches it. */
#include "memory/fixture.h"

static const char *const doors =
    "env = { plugin = \"doors\"; }; algo = \"ppo\"; steps = 2e4; policy = { hidden = [16]; }; "
    "evaluation = { episodes = 200; };";

TEST(every_algorithm_for_choices_learns_the_best_open_door_and_never_tries_a_locked_one) {
  const char *const options[] = {"",
                                 "--algo a2c",
                                 "--algo acktr",
                                 "--algo trpo",
                                 "--algo dqn",
                                 "--set policy.memory=lstm --set policy.memory_size=8"};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
    CHECK_NEAR(return_after(doors, options[i]), 35, 1.2);
  }
}

TEST(sampled_random_and_zero_actions_obey_the_masks) {
  CHECK_STATUS(train("run", doors, "--set steps=1 --set algos.ppo.learning_rate=0"), 0);
  const struct {
    const char *options;
    double expected;
  } agents[] = {{"last --stochastic", 20}, {"random", 20}, {"zero", 5}};
  for (size_t i = 0; i < G_N_ELEMENTS(agents); i++) {
    outcome result = shell("rlhost eval run --json --episodes 1000 --policy %s", agents[i].options);
    CHECK_STATUS(result, 0);
    CHECK_NEAR(json_number(result.out, "$.return.mean"), agents[i].expected, 0.5);
  }
}

TEST(a_state_with_everything_masked_is_an_error_unless_the_episode_is_over) {
  const char *const cases[][2] = {{"--set env.all_locked_at=0", "episode 0, reset: every choice"},
                                  {"--set env.all_locked_at=4", "episode 0, step 4: every choice"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    outcome results[] = {train("run", doors, cases[i][0]),
                         shell("rlhost eval run.cfg --policy random %s", cases[i][0])};
    for (size_t j = 0; j < G_N_ELEMENTS(results); j++) {
      CHECK_STATUS(results[j], 1);
      CHECK_CONTAINS(results[j].err, cases[i][1]);
      CHECK_CONTAINS(results[j].err, "of the action 'door' is masked");
    }
  }
  CHECK_STATUS(train("run", doors, "--set env.all_locked_at=10 --set steps=1"), 0);
}

TEST(a_schedule_that_breaks_a_mask_is_stopped_before_the_env_sees_it) {
  test_write("run.cfg", doors);
  test_write("plan.csv", "act_door\n4\n4\n4\n4\n4\n4\n4\n4\n4\n4\n");
  outcome result = shell("rlhost eval run.cfg --policy plan.csv");
  CHECK_STATUS(result, 1);
  CHECK_CONTAINS(result.err, "the action 'door' is 4, which is masked");
}

TEST(an_action_repeat_is_refused_where_there_are_masks) {
  outcome result = train("run", doors, "--set env.action_repeat=2");
  CHECK_STATUS(result, 2);
  CHECK_CONTAINS(result.err, "action_repeat");
}

static const char *const mixed =
    "env = { plugin = \"commitment\"; }; algo = \"ppo\"; steps = 3500; rollout = { envs = 12; }; "
    "policy = { hidden = [16]; }; evaluation = { episodes = 20; };";

TEST(masked_mixed_actions_are_scored_as_they_were_drawn) { check_ratios_start_at_one(mixed); }

TEST(masked_mixed_actions_give_the_same_bytes_on_any_threads_and_after_a_resume) {
  check_repeatable(mixed);
}

/* A policy that is let off the limit at first never learns to start a second generator. */
TEST(masked_mixed_actions_come_within_a_limit_on_default_settings) {
  CHECK_STATUS(shell("rlhost run " EXAMPLES "/commitment.cfg --quiet --out run --set steps=2e5 "
                     "--set default_hooks=false --set 'evaluation={every=0; episodes=300;}'"),
               0);
}
