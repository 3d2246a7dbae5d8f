kit_HEADERS += sdk/include/rlhost/kit/conjugate.h sdk/include/rlhost/kit/constrained_step.h
