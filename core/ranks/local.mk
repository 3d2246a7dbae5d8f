core_libcore_a_SOURCES += core/ranks/ranks.c core/ranks/ranks.h core/ranks/transport.h
