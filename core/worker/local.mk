core_libcore_a_SOURCES += core/worker/description.c core/worker/description.h \
  core/worker/isolated.c core/worker/isolated.h core/worker/process.c core/worker/process.h \
  core/worker/protocol.c core/worker/protocol.h core/worker/remote.c core/worker/remote.h
