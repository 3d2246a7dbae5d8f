core_libcore_a_SOURCES += core/config/params.h core/config/setting.h
