// Numbers as text, and whole numbers held in doubles.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  char text[32];
} TecNumberText;

// The shortest of 15 to 17 digits that reads back as the same double, in any locale.
TecNumberText tec_number_text(double number);
// Whether `number` is a whole number but for rounding, as 0.7 * 100 is; if so, sets `whole`.
bool tec_number_is_whole(double number, int64_t *whole);
