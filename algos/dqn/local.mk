plugin_PROGRAMS += lib/rlhost/dqn.so
lib_rlhost_dqn_so_SOURCES = algos/dqn/dqn.c
