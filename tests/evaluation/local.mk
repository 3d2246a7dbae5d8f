check_PROGRAMS += bin/test-evaluation lib/test/gauge.so
TESTS += bin/test-evaluation
bin_test_evaluation_SOURCES = tests/evaluation/agents.c tests/evaluation/episodes.c \
  tests/evaluation/fixture.c tests/evaluation/fixture.h tests/evaluation/schedules.c \
  tests/evaluation/runs.c tests/evaluation/verdict.c
bin_test_evaluation_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_evaluation_LDADD = $(TEST_LIBS)
bin_test_evaluation_LDFLAGS =

lib_test_gauge_so_SOURCES = tests/evaluation/gauge.c
