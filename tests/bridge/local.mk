check_PROGRAMS += bin/test-bridge
TESTS += bin/test-bridge
bin_test_bridge_SOURCES = tests/bridge/faults.c tests/bridge/fixture.c tests/bridge/fixture.h \
  tests/bridge/isolation.c tests/bridge/python.c tests/bridge/wrappers.c
if HAVE_MUJOCO
bin_test_bridge_SOURCES += tests/bridge/mujoco.c
endif
bin_test_bridge_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_bridge_LDADD = $(TEST_LIBS)
bin_test_bridge_LDFLAGS =

check_PROGRAMS += lib/test/unruly.so
lib_test_unruly_so_SOURCES = tests/bridge/unruly.c

EXTRA_DIST += tests/bridge/agree.py tests/bridge/samples.py
