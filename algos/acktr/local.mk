plugin_PROGRAMS += lib/rlhost/acktr.so
lib_rlhost_acktr_so_SOURCES = algos/acktr/acktr.c
kit_HEADERS += sdk/include/rlhost/kit/policy_gradient.h
