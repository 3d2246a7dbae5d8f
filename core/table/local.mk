core_libcore_a_SOURCES += core/table/days.c core/table/days.h core/table/header.c \
  core/table/header.h core/table/number.c core/table/number.h core/table/records.c \
  core/table/records.h core/table/table.c core/table/table.h core/table/timestamp.c \
  core/table/timestamp.h
