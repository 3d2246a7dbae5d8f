core_libcore_a_SOURCES += core/env/block.c core/env/block.h core/env/env.c core/env/env.h
