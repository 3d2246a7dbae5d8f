core_libcore_a_SOURCES += core/loader/loader.h
