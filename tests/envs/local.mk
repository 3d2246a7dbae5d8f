check_PROGRAMS += bin/test-envs
TESTS += bin/test-envs
bin_test_envs_SOURCES = envs/dispatch/shield.c tests/envs/campus.c tests/envs/campus.h \
  tests/envs/classic.c tests/envs/controllers.c tests/envs/dispatch.c tests/envs/player.c \
  tests/envs/player.h tests/envs/shield.c tests/envs/trace.c
bin_test_envs_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_envs_LDADD = $(TEST_LIBS)
bin_test_envs_LDFLAGS =
