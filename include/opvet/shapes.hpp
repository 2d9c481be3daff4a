// Validators of sizes, dtypes, axes, broadcasts and reductions, and shape patterns.
#pragma once

#include "opvet/checkers.hpp"
#include "opvet/shapes/axes.hpp"
#include "opvet/shapes/broadcast.hpp"
#include "opvet/shapes/dim_bindings.hpp"
#include "opvet/shapes/dtypes.hpp"
#include "opvet/shapes/mismatch.hpp"
#include "opvet/shapes/pattern.hpp"
#include "opvet/shapes/promotion.hpp"
#include "opvet/shapes/reduce.hpp"
#include "opvet/shapes/size.hpp"
#include "opvet/shapes/tensor_checkers.hpp"
