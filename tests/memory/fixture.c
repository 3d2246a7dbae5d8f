#include "memory/fixture.h"

#include <signal.h>

outcome train(const char *folder, const char *config, const char *options) {
  test_write("run.cfg", rlh_text(test_arena, "default_hooks = false; %s\n", config));
  return shell(
      "rm -rf %s %s.spared; rlhost run run.cfg --quiet --threads 1 --set evaluation.every=0 "
      "--out %s %s",
      folder, folder, folder, options);
}

static double return_of(const char *folder) {
  const char *summary = test_read(rlh_text(test_arena, "%s/summary.json", folder));
  return summary ? json_number(summary, "$.return.mean") : NAN;
}

double return_after(const char *config, const char *options) {
  CHECK_STATUS(train("run", config, options), 0);
  return return_of("run");
}

void check_repeatable(const char *config) {
  CHECK_STATUS(train("one", config, ""), 0);
  CHECK_STATUS(train("three", config, "--threads 3"), 0);
  CHECK(test_same_bytes("one/last.safetensors", "three/last.safetensors"));

  const char *killed = "--set checkpoint_seconds=0 --set \"hooks=({plugin=\\\"script\\\"; "
                       "signal_at=$(sed -n 5p one/progress.csv | cut -d, -f1);})\"";
  CHECK_STATUS(train("broken", config, killed), 128 + SIGKILL);
  CHECK_STATUS(shell("rlhost resume broken --quiet --threads 2"), 0);
  CHECK(test_same_bytes("one/last.safetensors", "broken/last.safetensors"));

  outcome alone = shell("cp one/last.safetensors alone.safetensors && "
                        "rlhost eval one/config.cfg --policy alone.safetensors --json");
  CHECK(json_number(alone.out, "$.return.mean") == return_of("one"));
}

void check_ratios_start_at_one(const char *config) {
  CHECK_STATUS(train("run", config,
                     "--set algos.ppo.epochs=1 --set algos.ppo.minibatch=1e6 "
                     "--set algos.ppo.clip=1e-4 --set algos.ppo.learning_rate=0.01"),
               0);
  outcome clipped =
      shell("awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } "
            "NR > 1 { sum += $at[\"clip_fraction\"] } "
            "END { print (\"clip_fraction\" in at), (NR > 5), sum }' run/progress.csv");
  CHECK_CONTAINS(clipped.out, "1 1 0\n");
}
