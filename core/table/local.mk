core_libcore_a_SOURCES += core/table/table.h
