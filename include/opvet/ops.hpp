// Checks a whole op: a function's arguments, or a use of a declared schema.
#pragma once

#include "opvet/attrs.hpp"
#include "opvet/ops/arg_checker.hpp"
#include "opvet/ops/op_registry.hpp"
#include "opvet/ops/op_schema.hpp"
#include "opvet/shapes.hpp"
