plugin_PROGRAMS += lib/rlhost/a2c.so
lib_rlhost_a2c_so_SOURCES = algos/a2c/a2c.c
