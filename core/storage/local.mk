core_libcore_a_SOURCES += core/storage/file.c core/storage/file.h core/storage/log.c \
  core/storage/log.h core/storage/state.c core/storage/state.h core/storage/tensors.c \
  core/storage/tensors.h
