#!/bin/bash
# make.sh RLHOST FOLDER: stores what this build saves, for later builds to open. Run it once for
# each new format version, with FOLDER as tests/stored/VERSION, and never change an older folder.
set -euo pipefail
rlhost=$(realpath "$1")
mkdir "$2"
cd "$2"
mkdir policies traces runs
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# store NAME ALGO ENV POLICY [MORE SETTINGS]: a run, its policy, and the policy's first steps
store() {
  cat >"$scratch/$1.cfg" <<CONFIG
algo = "$2"; env = { $3 max_steps = 12; }; policy = { hidden = [4]; $4 };
steps = 192; log_every = 96; rollout = { envs = 2; steps = 12; };
evaluation = { every = 0; episodes = 4; }; default_hooks = false; ${5:-}
CONFIG
  "$rlhost" run "$scratch/$1.cfg" --quiet --out "runs/$1" >/dev/null
  "$rlhost" eval "runs/$1" --episodes 1 --trace "traces/$1.csv" >/dev/null
  cp "runs/$1/best.safetensors" "policies/$1.safetensors"
  sed -i "s|\"$(dirname "$(dirname "$rlhost")")/|\"/usr/|" "runs/$1/run.json"
}

store plain ppo 'plugin = "circle";' '' \
  'constraints = ( { costs = ["outside"]; limit = 20; } ); hooks = ( { plugin = "monitor"; }, { plugin = "keep-best"; } );'
store lstm ppo 'plugin = "pendulum";' 'memory = "lnlstm"; memory_size = 3;'
store dynamic ppo 'plugin = "reach";' 'dynamic = true; block_steps = 3; basis = 2;'
store greedy dqn 'plugin = "cartpole";' '' 'algos = { dqn = { capacity = 64; }; };'
rm -r runs/dynamic
