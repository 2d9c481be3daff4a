// Small values that say what must hold, and describe themselves.
#pragma once

#include "opvet/checkers/bounds.hpp"
#include "opvet/checkers/checker.hpp"
#include "opvet/checkers/each.hpp"
#include "opvet/checkers/in_enum.hpp"
#include "opvet/checkers/logic.hpp"
#include "opvet/checkers/order.hpp"
#include "opvet/checkers/satisfies.hpp"
#include "opvet/core.hpp"
