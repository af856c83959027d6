// The API table and the user's own models, at work.
#pragma once

#include "engine/model.h"

// Performs a call if something describes its function.
bool table_call(Engine *engine, Call *call);
