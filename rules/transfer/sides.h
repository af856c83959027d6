// What a file's copies say of where each pointer member points. A library's callers set its members
// out of view, so this may be all that is known of them.
#pragma once

#include "rules/support/rule.h"

void sides_note_access(Check *check, const Access *access);
void sides_note_copy(Check *check, const Transfer *transfer);

// Reports the one copy that takes for host memory what several functions take for the device's.
void sides_report(Check *check);
