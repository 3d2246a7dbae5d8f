core_libcore_a_SOURCES += core/evaluation/agent.h core/evaluation/evaluation.c \
  core/evaluation/evaluation.h core/evaluation/layout.c core/evaluation/layout.h \
  core/evaluation/player.c core/evaluation/player.h core/evaluation/policy_agent.c \
  core/evaluation/report.c core/evaluation/report.h core/evaluation/tally.c core/evaluation/tally.h
