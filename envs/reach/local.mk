plugin_PROGRAMS += lib/rlhost/reach.so
lib_rlhost_reach_so_SOURCES = envs/reach/reach.c
