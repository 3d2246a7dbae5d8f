check_PROGRAMS += bin/test-config
TESTS += bin/test-config
bin_test_config_SOURCES = tests/config/assign.c tests/config/fixture.c tests/config/fixture.h \
  tests/config/params.c tests/config/round_trip.c tests/config/syntax.c
bin_test_config_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_config_LDADD = $(TEST_LIBS)
bin_test_config_LDFLAGS =
