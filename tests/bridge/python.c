#include "bridge/fixture.h"

#include <sys/stat.h>

TEST(the_classic_envs_agree_with_gymnasium_step_by_step) {
  if (test_python()) {
    write_config("plugin = \"cartpole\";", "");
    check_agreement("CartPole-v1", 100, 1e-5, 0);
    write_config("plugin = \"pendulum\";", "");
    check_agreement("Pendulum-v1", 10, 1e-5, 0);
    write_config("plugin = \"acrobot\";", "");
    check_agreement("Acrobot-v1", 4, 1e-5, 0);
  }
}

TEST(an_env_by_id_passes_through_unchanged) {
  if (test_python()) {
    write_config(rlh_text(test_arena,
                          "plugin = \"gymnasium\"; id = \"Pendulum-v1\"; python = \"%s\";",
                          test_python()),
                 "");
    check_agreement("Pendulum-v1", 3, 1e-5, 0);
  }
}

TEST(every_kind_of_space_goes_there_and_back) {
  if (!write_sample_config("Echo", "max_steps = 2;", "")) {
    return;
  }
  const char *names = "gear,grid.0.0,grid.0.1,grid.1.0,grid.1.1,pair.0.0,pair.0.1,pair.1.0,"
                      "pair.1.1,units";
  test_write("plan.csv", rlh_text(test_arena, "%s\n2,1,-1,0,0.0005,1,2,0,1,6.7\n%s", names,
                                  "0,0,0,0,0,0,0,0,0,0\n"));
  CHECK_STATUS(shell("rlhost eval run.cfg --policy plan.csv --episodes 1 --trace trace.csv"), 0);
  const char *trace = test_read("trace.csv");
  CHECK_CONTAINS(trace, "obs_gear.-1,obs_gear.0,obs_gear.1,");
  CHECK_CONTAINS(trace, "\n0,1,0.001,-0.001,0,0.0005,0,0,1,0,1,0,0,1,0,1,7,");
}

TEST(costs_and_infos_come_from_info_and_a_registered_time_limit_holds) {
  if (!write_sample_config("Registered-v0", "costs = [\"grid\", \"heat\"]; infos = [\"level\"];",
                           "")) {
    return;
  }
  outcome result = shell("rlhost eval run.cfg --policy zero --episodes 1 --json --trace trace.csv");
  CHECK_NEAR(json_number(result.out, "$.costs.grid.mean"), 14, 0);
  CHECK_NEAR(json_number(result.out, "$.costs.heat.mean"), 3.5, 0);
  CHECK_CONTAINS(test_read("trace.csv"), ",2,0.5,7,0,1\n");
  CHECK(test_read("closed"));

  result = shell("rlhost eval run.cfg --policy zero --episodes 1 --set 'env.costs=[\"smoke\"]'");
  CHECK_STATUS(result, 1);
  CHECK_CONTAINS(result.err, "step 0: the cost 'smoke' is absent");
}

TEST(masks_come_from_info_or_from_a_method) {
  if (write_sample_config("Masked", "", "")) {
    CHECK_STATUS(shell("rlhost eval run.cfg --policy random --episodes 4"), 0);
    write_sample_config("MaskedByInfo", "", "");
    CHECK_STATUS(shell("rlhost eval run.cfg --policy random --episodes 4"), 0);
    CHECK_STATUS(shell("rlhost eval run.cfg --policy random --set env.masks=false"), 1);
  }
}

TEST(an_rgb_array_is_drawn_as_it_is) {
  if (write_sample_config("Plain", "", "")) {
    CHECK_STATUS(shell("rlhost render run.cfg --policy zero -o last.png"), 0);
    CHECK_CONTAINS(pixels("last.png", "(2, 2), (2, 300)"), "(255, 0, 0) (0, 0, 0)");
  }
}

TEST(a_six_value_module_with_kwargs_runs_again_from_any_folder) {
  if (!test_python()) {
    return;
  }
  REQUIRE(mkdir("project", 0777) == 0);
  test_write("project/factor.txt", "3");
  test_write("project/plants.py", test_read(SAMPLES));
  write_config(rlh_text(test_arena,
                        "plugin = \"gymnasium\"; id = \"plants:Safe\"; python = \"%s\"; kwargs = { "
                        "scale = 0.5; names = [\"a\", \"b \\\"c\\\"\"]; "
                        "nested = { on = true; n = 3; }; };",
                        test_python()),
               "constraints = ({ costs = [\"cost\"]; limit = 20; }); rollout = { blocks = 1; };");
  CHECK_STATUS(shell("mv run.cfg project && rlhost run project/run.cfg --out run --threads 1"), 0);
  outcome again = shell("cd run && rlhost eval . --json --episodes 1");
  CHECK_NEAR(json_number(again.out, "$.costs.cost.mean"), 15, 0);
}

TEST(a_python_env_gives_the_same_bytes_for_any_thread_count) {
  if (write_sample_config("Plain", "",
                          "rollout = { blocks = 2; }; evaluation = { episodes = 8; };")) {
    CHECK_STATUS(shell("rlhost run run.cfg --out one --threads 1 && "
                       "rlhost run run.cfg --out two --threads 2"),
                 0);
    CHECK(test_same_bytes("one/last.safetensors", "two/last.safetensors"));
    CHECK_CONTAINS(test_read("one/run.json"), "/tests/bridge/samples.py\"");
    CHECK(mean_return("one") == mean_return("two"));
  }
}

TEST(a_python_env_that_cannot_be_made_is_bad_input) {
  const char *cases[][2] = {{"env.python=./absent", "absent: No such file or directory"},
                            {"env.id=Pendulm-v1", "Did you mean: `Pendulum`?"},
                            {"env.id=absent.py:Plant", "there is no file"},
                            {"env.id=json:Plant", "json neither defines nor registers 'Plant'"},
                            {"env.kwargs.colour=3", "TypeError"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases) && write_sample_config("Plain", "", ""); i++) {
    outcome result = shell("rlhost run run.cfg --set %s", cases[i][0]);
    CHECK_STATUS(result, 2);
    CHECK_CONTAINS(result.err, cases[i][1]);
  }
}

TEST(huge_observations_and_unlike_action_ranges_learn_by_default) {
  if (write_sample_config("Scales", "",
                          "steps = 3e4; evaluation = { every = 0; episodes = 20; };")) {
    CHECK_STATUS(shell("rlhost run run.cfg --out run --threads 1"), 0);
    CHECK_BETWEEN(mean_return("run"), -0.25, 0);
  }
}

TEST(year_long_episodes_learn_under_a_limit_by_default) {
  if (write_sample_config("Year", "costs = [\"fuel\"];",
                          "steps = 1e5; constraints = ({ costs = [\"fuel\"]; limit = 2628; });"
                          "evaluation = { episodes = 1; };")) {
    CHECK_STATUS(shell("rlhost run run.cfg --out run --threads 1"), 0);
    CHECK_BETWEEN(mean_return("run"), 1700, 2440);
  }
}
