core_libcore_a_SOURCES += core/config/assign.c core/config/field.c core/config/field.h \
  core/config/format.c core/config/guard.c core/config/guard.h core/config/instance.c \
  core/config/instance.h core/config/params.h core/config/params_check.c \
  core/config/params_read.c core/config/params_write.c core/config/parse.c core/config/path.c \
  core/config/path.h core/config/setting.c core/config/setting.h core/config/source.c \
  core/config/source.h
