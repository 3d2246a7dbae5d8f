check_PROGRAMS += bin/test-table
TESTS += bin/test-table
bin_test_table_SOURCES = tests/table/layout.c tests/table/numbers.c tests/table/reading.c \
  tests/table/reading.h tests/table/times.c
bin_test_table_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_table_LDADD = $(TEST_LIBS:-pthread=)
bin_test_table_LDFLAGS =
