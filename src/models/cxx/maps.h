// The members of a small map of pointers that other containers have too. Each returns false, having
// done nothing, if the map is not one that is followed.
#pragma once

#include "models/cxx/model.h"

bool map_create(const Use *use);
bool map_give_element(const Use *use); // `operator[]` and `at`
