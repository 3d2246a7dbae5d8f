check_PROGRAMS += bin/test-hooks
TESTS += bin/test-hooks
bin_test_hooks_SOURCES = tests/hooks/choices.c tests/hooks/host.c tests/hooks/host.h \
  tests/hooks/logs.c
bin_test_hooks_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_hooks_LDADD = $(TEST_LIBS)
bin_test_hooks_LDFLAGS =
