include algos/a2c/local.mk
include algos/acktr/local.mk
include algos/dqn/local.mk
include algos/ppo/local.mk
include algos/sac/local.mk
include algos/td3/local.mk
include algos/trpo/local.mk
