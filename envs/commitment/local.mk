plugin_PROGRAMS += lib/rlhost/commitment.so
lib_rlhost_commitment_so_SOURCES = envs/commitment/commitment.c
