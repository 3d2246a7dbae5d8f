core_libcore_a_SOURCES += core/plan/plan.h core/plan/task.h
