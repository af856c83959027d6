// Every model in C++ that is built in.
#pragma once
#pragma clang system_header

#include "marks.h"

// This gathers their namespaces under one cursor, for lower/model.c.
extern "C++" {
#include "amrex.h"
#include "kokkos_loops.h"
#include "kokkos_views.h"
#include "raja.h"
#include "raja_nests.h"
#include "standard.h"
}

#undef MODEL
#undef constexpr
