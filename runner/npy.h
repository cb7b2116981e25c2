// Prints a table of numbers as a NumPy array.
#pragma once

#include "store/read.h"

// `rows` must hold the number of rows by the time the header comes.
TecRows npy_rows(int64_t *rows);
