check_PROGRAMS += bin/test-run
TESTS += bin/test-run
bin_test_run_SOURCES = tests/run/fixture.c tests/run/fixture.h tests/run/folder.c \
  tests/run/resume.c tests/run/sweeps.c tests/run/watching.c
bin_test_run_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_run_LDADD = $(TEST_LIBS)
bin_test_run_LDFLAGS =
EXTRA_DIST += tests/run/readers.py

check_PROGRAMS += lib/test/ledger.so lib/test/script.so
lib_test_ledger_so_SOURCES = tests/run/ledger.c
lib_test_script_so_SOURCES = tests/run/script.c
