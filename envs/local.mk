plugin_PROGRAMS += lib/rlhost/acrobot.so
lib_rlhost_acrobot_so_SOURCES = envs/acrobot/acrobot.c

plugin_PROGRAMS += lib/rlhost/cartpole.so
lib_rlhost_cartpole_so_SOURCES = envs/cartpole/cartpole.c

plugin_PROGRAMS += lib/rlhost/circle.so
lib_rlhost_circle_so_SOURCES = envs/circle/circle.c

plugin_PROGRAMS += lib/rlhost/commitment.so
lib_rlhost_commitment_so_SOURCES = envs/commitment/commitment.c

plugin_PROGRAMS += lib/rlhost/cue.so
lib_rlhost_cue_so_SOURCES = envs/cue/cue.c

plugin_PROGRAMS += lib/rlhost/pendulum.so
lib_rlhost_pendulum_so_SOURCES = envs/pendulum/pendulum.c

plugin_PROGRAMS += lib/rlhost/reach.so
lib_rlhost_reach_so_SOURCES = envs/reach/reach.c

plugin_PROGRAMS += lib/rlhost/dispatch.so
lib_rlhost_dispatch_so_SOURCES = envs/dispatch/channels.h envs/dispatch/days.c \
  envs/dispatch/days.h envs/dispatch/dispatch.c envs/dispatch/plant.h \
  envs/dispatch/ratings.h envs/dispatch/rules.c envs/dispatch/rules.h envs/dispatch/shield.c \
  envs/dispatch/schedule.c envs/dispatch/schedule.h envs/dispatch/shield.h envs/dispatch/synthetic.c

if HAVE_GLPK
plugin_PROGRAMS += lib/rlhost/dispatch-optimum.so
lib_rlhost_dispatch_optimum_so_SOURCES = envs/dispatch-optimum/optimum.c \
  envs/dispatch-optimum/programme.c envs/dispatch-optimum/programme.h
lib_rlhost_dispatch_optimum_so_LDADD = -lglpk -lm
endif

include envs/gymnasium/local.mk
include envs/mujoco/local.mk
