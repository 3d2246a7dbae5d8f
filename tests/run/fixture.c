#include "run/fixture.h"

void write_config(const char *script_settings) {
  test_write("run.cfg", rlh_text(test_arena,
                                 "env = { plugin = \"ledger\"; }; algo = \"ppo\"; steps = 4000;\n"
                                 "rollout = { envs = 4; steps = 25; };\n"
                                 "policy = { hidden = [16]; activation = \"tanh\"; };\n"
                                 "algos = { ppo = { epochs = 1; minibatch = 100; }; };\n"
                                 "constraints = ( { costs = [\"wear\"]; limit = 12; } );\n"
                                 "evaluation = { every = 1000; episodes = 20; };\n"
                                 "hooks = ( { plugin = \"script\"; %s } );\n",
                                 script_settings));
}

gboolean exists(const char *path) { return g_file_test(path, G_FILE_TEST_EXISTS); }

/* With `wanted`, the cells below that heading; otherwise every cell but the times. */
static const char *cells(const char *path, const char *wanted) {
  const char *text = test_read(path);
  REQUIRE(text);
  g_autofree char *copy = g_strdup(text[0] == '#' ? strchr(text, '\n') + 1 : text);
  char *rest = copy;
  g_auto(GStrv) names = g_strsplit(strsep(&rest, "\n"), ",", -1);
  guint count = g_strv_length(names);
  gboolean *taken = rlh_new(test_arena, gboolean, count + 1);
  for (guint i = 0; i < count; i++) {
    const char *const times[] = {"t", "seconds", "steps_per_second", NULL};
    taken[i] = wanted ? g_str_equal(names[i], wanted) : !g_strv_contains(times, names[i]);
  }
  GString *found = rlh_string_new(test_arena);
  while (rest && *rest) {
    char *row = strsep(&rest, "\n");
    for (guint i = 0; row; i++) {
      const char *cell = strsep(&row, ",");
      if (taken[MIN(i, count)]) {
        g_string_append(g_string_append_c(found, ' '), cell);
      }
    }
  }
  return found->str + (found->len > 0);
}

const char *column(const char *path, const char *name) { return cells(path, name); }

static const char *path_in(const char *folder, const char *name) {
  return rlh_text(test_arena, "%s/%s", folder, name);
}

gboolean same_file(const char *folder, const char *other, const char *name) {
  return test_same_bytes(path_in(folder, name), path_in(other, name));
}

static const char *listing(const char *folder) {
  return shell("cd '%s' && ls . && cksum *.safetensors snapshots/* script.txt; wc -c < "
               "events.out.tfevents.0.rlhost",
               folder)
      .out;
}

void check_same_run(const char *folder, const char *other) {
  CHECK_CONTAINS(listing(folder), listing(other));
  CHECK(same_file(folder, other, "last.safetensors"));
  CHECK(same_file(folder, other, "best.safetensors"));
  const char *const logs[] = {"progress.csv", "evaluation.csv", "monitor.csv"};
  for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
    test_check(
        g_str_equal(cells(path_in(folder, logs[i]), NULL), cells(path_in(other, logs[i]), NULL)),
        __FILE__, __LINE__, "%s differs between %s and %s", logs[i], folder, other);
  }
  CHECK(json_number(test_read(path_in(folder, "summary.json")), "$.return.mean") ==
        json_number(test_read(path_in(other, "summary.json")), "$.return.mean"));
}
