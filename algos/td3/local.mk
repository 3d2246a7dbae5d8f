plugin_PROGRAMS += lib/rlhost/ddpg.so lib/rlhost/td3.so
lib_rlhost_ddpg_so_SOURCES = algos/td3/ddpg.c algos/td3/td3.h
lib_rlhost_td3_so_SOURCES = algos/td3/td3.c algos/td3/td3.h
