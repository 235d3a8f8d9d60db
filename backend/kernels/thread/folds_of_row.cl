// Applies a macro to the number of each of a row's FOLDS folds, in order.
#if FOLDS == 1
#define FOR_EACH_FOLD(EACH) EACH(0)
#elif FOLDS == 2
#define FOR_EACH_FOLD(EACH) EACH(0) EACH(1)
#elif FOLDS == 3
#define FOR_EACH_FOLD(EACH) EACH(0) EACH(1) EACH(2)
#else
#define FOR_EACH_FOLD(EACH) EACH(0) EACH(1) EACH(2) EACH(3)
#endif
