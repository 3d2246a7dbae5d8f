#include "deploy/fixture.h"

#define RECURRENT "hidden = [8]; memory = \"lnlstm\"; memory_size = 5;"
#define SHIELD "'" BUILD_FOLDER "/share/rlhost/dispatch'"

TEST(an_export_needs_only_libm_and_its_test_vectors_catch_a_change) {
  train_medley("run", "ppo", "masks = true; frame_stack = 2; ", RECURRENT);
  outcome result = shell("rlhost export run -o p.c");
  CHECK_CONTAINS(result.out, "memory of 19 floats");
  CHECK_CONTAINS(result.out, "action masks");
  result =
      shell("cc -std=c99 -fno-stack-protector -c p.c && "
            "nm -u p.o | grep -Ev ' (mem(cpy|move|set)|sqrtf|fabsf)$'; nm p.o | grep -i ' b '");
  CHECK(g_str_equal(result.out, "") && g_str_equal(result.err, ""));
  CHECK_STATUS(shell("cc -fsanitize=address,undefined -fno-sanitize-recover=all -DPOLICY_TEST p.c "
                     "-lm && ./a.out"),
               0);
  result = shell("sed 's/define INPUT_CLIP.*/define INPUT_CLIP 0.1f/' p.c > q.c && "
                 "cc -DPOLICY_TEST q.c -lm && ./a.out");
  CHECK_STATUS(result, 1);
  CHECK_CONTAINS(result.out, "of 72 test actions differ");
}

TEST(named_exports_link_together_and_refuse_bad_input_even_under_fast_math) {
  train_medley("one", "ppo", "masks = true;", "hidden = [8];");
  train_medley("two", "ppo", "kind = \"bounded\";", "hidden = [8]; dynamic = true;");
  test_write("main.cpp", "#define ONE_HEADER_ONLY\n#include \"one.c\"\n"
                         "#define TWO_HEADER_ONLY\n#include \"two.c\"\n"
                         "#include <stdio.h>\n"
                         "int main() {\n"
                         "  float in[ONE_OBSERVATIONS] = {}, out[ONE_ACTIONS] = {7};\n"
                         "  float memory[TWO_MEMORY] = {5};\n"
                         "  printf(\"%d \", one_act(in, out, 0, 0) == ONE_BAD_MASK);\n"
                         "  printf(\"%d \", two_act(in, out, 0, 0) == TWO_BAD_MEMORY);\n"
                         "  printf(\"%d \", two_act(in, out, memory, 0) == TWO_BAD_MEMORY);\n"
                         "  in[7] = __builtin_nanf(\"\");\n"
                         "  printf(\"%d \", one_act(in, out, 0, 0) == ONE_BAD_OBSERVATION);\n"
                         "  printf(\"%g %d\", out[0], one_self_test() + two_self_test());\n"
                         "}\n");
  outcome result = shell("for x in one two; do rlhost export $x --name $x -o $x.c >&2 && "
                         "cc -O1 -ffast-math -c $x.c; done && c++ main.cpp one.o two.o && ./a.out");
  CHECK_STATUS(result, 0);
  CHECK_CONTAINS(result.out, "1 1 1 1 7 0");
}

TEST(a_policy_file_alone_gives_the_same_export_as_its_run) {
  train_medley("run", "ppo", "action_repeat = 3;", "hidden = [8];");
  outcome result = shell("cp run/last.safetensors alone && unset RLHOST_PLUGIN_PATH && "
                         "for x in c onnx; do rlhost export run --policy last -o a.$x && "
                         "rlhost export alone -o b.$x && cmp a.$x b.$x || exit 1; done");
  CHECK_STATUS(result, 0);
  CHECK_CONTAINS(result.out, "once every 3 steps");
}

TEST(a_bad_request_for_an_export_is_refused_and_writes_nothing) {
  train_medley("run", "ppo", "", "hidden = [8];");
  static const char *const cases[][2] = {
      {"run", "-o FILE.c"},
      {"run -o p.txt", ".c or .onnx"},
      {"run -o p.c --name 'x();'", "cannot name"},
      {"run -o p.c --policy zero", "'zero' is not best"},
      {"run -o p.c --policy 12", "no snapshot"},
      {"run/best.safetensors -o p.c --policy last", "not a run folder"},
      {"medley.cfg -o p.c", "cannot use the policy medley.cfg"},
      {"absent -o p.c", "absent"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    outcome result = shell("rlhost export %s", cases[i][0]);
    CHECK_STATUS(result, 2);
    CHECK_CONTAINS(result.err, cases[i][1]);
  }
  CHECK(!test_read("p.c"));
  CHECK_STATUS(shell("rlhost export run -o absent/p.c"), 1);
}

#define DISPATCH                                                                                   \
  "rlhost run '" EXAMPLES "/dispatch.cfg' --threads 1 --set steps=1e4 --set default_hooks=false "  \
  "--set env.synthetic_days=8 --set env.grid_max=900 --set env.battery_kwh=1500.5 "

TEST(only_a_shielded_policy_says_that_it_needs_its_shield) {
  shell(DISPATCH "--out with; " DISPATCH "--out without --set env.shield=false");
  CHECK_CONTAINS(shell("rlhost export with/best.safetensors -o p.onnx").out, "dispatch shield");
  CHECK_CONTAINS(shell("rlhost export with -o p.c > notes && head p.c").out, "dispatch shield");
  outcome result = shell("rlhost export without -o p.c");
  CHECK_STATUS(result, 0);
  CHECK(g_str_equal(result.out, ""));
}

TEST(the_export_and_the_shield_run_the_plant_at_the_powers_of_the_env) {
  shell(DISPATCH "--out run; rlhost eval run --trace trace.csv; rlhost export run -o policy.c");
  CHECK_STATUS(shell("for x in channels.h example.c plant.h shield.c shield.h; do "
                     "cp " SHIELD "/$x .; done && "
                     "cc -std=c99 -Wall -Werror -pedantic policy.c example.c shield.c -lm"),
               0);
  /* The observations are columns 3 to 16, the powers 24 to 27, and the interventions 32. */
  CHECK_CONTAINS(shell("head -1 trace.csv | cut -d, -f3,16,24,27,32").out,
                 "obs_time,obs_price_max,info_p_es,info_p_eb,info_interventions");
  outcome result = shell("sed 1d trace.csv > rows && cut -d, -f3-16 rows | tr , ' ' | ./a.out | "
                         "tr ' ' , | paste -d, - rows | awk -F, '{ moved += $36; "
                         "for (i = 1; i <= 4; i++) wrong += ($i - $(i + 27)) ^ 2 > 1e-4 } "
                         "END { print NR, wrong, (moved > 20) }'");
  CHECK_CONTAINS(result.out, "768 0 1");
  result = shell("echo 0 0 0 nan 0 0 0 0 0 0 0 0 0 0 | ./a.out");
  CHECK(result.status == 1 && g_str_equal(result.out, ""));
}
