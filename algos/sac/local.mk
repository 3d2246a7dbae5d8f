kit_HEADERS += sdk/include/rlhost/kit/discount.h sdk/include/rlhost/kit/off_policy.h \
  sdk/include/rlhost/kit/twins.h

plugin_PROGRAMS += lib/rlhost/sac.so
lib_rlhost_sac_so_SOURCES = algos/sac/sac.c
