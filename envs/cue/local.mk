plugin_PROGRAMS += lib/rlhost/cue.so
lib_rlhost_cue_so_SOURCES = envs/cue/cue.c
