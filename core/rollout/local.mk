core_libcore_a_SOURCES += core/rollout/normaliser.c core/rollout/normaliser.h \
  core/rollout/rollout.c core/rollout/rollout.h
