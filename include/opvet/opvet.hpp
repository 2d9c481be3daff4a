// All of opvet but the adapters and testing.hpp.
#pragma once

#include "opvet/attrs.hpp"
#include "opvet/checkers.hpp"
#include "opvet/compatibility.hpp"
#include "opvet/core.hpp"
#include "opvet/graph.hpp"
#include "opvet/model.hpp"
#include "opvet/ops.hpp"
#include "opvet/rules.hpp"
#include "opvet/shapes.hpp"
#include "opvet/values.hpp"
