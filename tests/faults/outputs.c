/* An env whose names are odd, and whose numbers go wrong late in a run. */
#include "faults/fixture.h"

#include <math.h>

TEST(a_late_nan_stops_the_run_with_its_place_and_the_last_checkpoint_is_good) {
  const char *const cases[][2] = {
      {"reward", "reward"}, {"cost", "@SUM(A1)"}, {"observation", "=1+1"}};
  write_config("plugin = \"odd\"; chance = 0.01;", "");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    outcome result =
        shell("rm -rf run; " RUN "--set steps=1e5 --set env.spoil=%s --out run", cases[i][0]);
    CHECK_FAULT(result, 1, cases[i][1]);
    CHECK(g_regex_match_simple("<odd>.*episode \\d+.*step \\d", result.err, 0, 0));
    CHECK(isfinite(json_number(shell("rlhost eval run --policy last --set env.chance=0 --json").out,
                               "$.return.mean")));
    outcome again = shell(RESUME "run");
    CHECK_FAULT(again, 1, "Resuming from step");
    CHECK_CONTAINS(again.err, result.err);
  }
}

TEST(names_and_paths_stay_text_in_csv_json_svg_c_and_the_arguments_of_other_processes) {
  const char *python = test_python();
  if (!python) {
    return;
  }
  write_config(
      "plugin = \"odd\";",
      "constraints = ( { costs = [\"@SUM(A1),\\\"<b>&é\"]; limit = 9; },\n"
      "{ name = \"-2+3\\n</text>\\x01\"; costs = [\"@SUM(A1),\\\"<b>&é\"]; limit = 8; } );");
  CHECK_STATUS(
      shell("set -e; run='=$(touch owned) \"<&`touch owned`'; " RUN "--out \"$run\"\n"
            "rlhost resume \"$run\"; rlhost eval \"$run\" --json --trace trace.csv >eval.json\n"
            "rlhost eval \"$run\" --policy trace.csv --json >replay.json\n"
            "rlhost plot \"$run\" -o plot.svg; rlhost export \"$run\" -o policy.c\n"
            "cc -std=c99 -Wall -Werror -c policy.c\n"
            "rlhost run run.cfg --set env.isolate=true --out isolated\n"
            "rlhost sweep run.cfg --out \"$run sweep\" --seeds 1 --vary "
            "'constraints.1.name==cmd|$(touch owned),@x'\n"
            "'%s' '" SOURCE_FOLDER "/tests/faults/readers.py'",
            python),
      0);
}

TEST(a_terminal_of_80_columns_shows_both_costs_and_no_line_wraps) {
  test_write("run.cfg", "env = { plugin = \"dispatch\"; synthetic_days = 4; }; algo = \"ppo\";"
                        "steps = 1e7; hooks = ( { plugin = \"early-stop\"; seconds = 1.5; } );"
                        "constraints = ( { costs = [\"grid\"]; limit = 10; },"
                        "                { costs = [\"heat\"]; limit = 10; } );");
  const char *shown = shell("TERM=xterm script -qc 'stty cols 80; rlhost run run.cfg' </dev/null "
                            "/dev/null")
                          .out;
  CHECK(g_regex_match_simple("left  return \\S+  grid \\S+/10  heat \\S+/10\\e", shown, 0, 0));
  CHECK(!g_regex_match_simple("\r[^\r\n\\e]{80,}\\e", shown, 0, 0));
}
