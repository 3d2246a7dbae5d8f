include algos/a2c/local.mk
include algos/ppo/local.mk
include algos/trpo/local.mk
include algos/sac/local.mk
include algos/acktr/local.mk
