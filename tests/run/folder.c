/* The run folder and its files. */
#include "run/fixture.h"

TEST(other_tools_read_the_files_and_find_the_right_values) {
  if (!test_python()) {
    return;
  }
  write_config("signal_at = 2500;");
  shell(RUN "--set checkpoint_seconds=0 --out run");
  CHECK_STATUS(shell(RESUME "run && rlhost eval run --episodes 3 --trace trace.csv && "
                            "\"$RLHOST_TEST_PYTHON\" '" SOURCE_FOLDER
                            "/tests/run/readers.py' run trace.csv"),
               0);
}

TEST(the_saved_config_repeats_the_run_from_any_folder) {
  write_config("");
  CHECK_STATUS(
      shell(RUN "--seed 7 --out first && cd first && rlhost run config.cfg --out ../second"), 0);
  check_same_run("first", "second");
}

TEST(runs_given_the_same_folder_never_mix) {
  write_config("");
  outcome result = shell("for seed in 1 2 3 4; do (" RUN "--seed $seed --out run >/dev/null; "
                         "echo $? >>statuses) & done; wait; sort statuses");
  CHECK(g_str_equal(result.out, "0\n2\n2\n2\n"));
  CHECK_STATUS(shell("rlhost run run/config.cfg --out alone"), 0);
  check_same_run("run", "alone");

  result = shell("flock run " RESUME "run");
  CHECK_STATUS(result, 2);
  CHECK_CONTAINS(result.err, "in use");
}

TEST(a_file_that_is_in_the_folder_already_is_never_overwritten) {
  write_config("");
  const char *const names[] = {"script.txt", "monitor.csv", "config.cfg"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    outcome result = shell("rm -rf run; mkdir run; echo mine >run/%s; " RUN "--out run", names[i]);
    CHECK_STATUS(result, 2);
    CHECK_CONTAINS(result.err, names[i]);
    CHECK(g_str_equal(shell("cat run/*").out, "mine\n"));
  }
}

TEST(runs_given_no_folder_each_get_a_new_one) {
  write_config("");
  CHECK(g_str_equal(shell("for i in 1 2 3; do " RUN ">/dev/null & done; wait; "
                          "ls runs/run-*/summary.json | wc -l")
                        .out,
                    "3\n"));
}
