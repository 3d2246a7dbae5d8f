core_libcore_a_SOURCES += core/evaluation/evaluation.h core/evaluation/report.h
