// All of opvet but the adapters.
#pragma once

#include "opvet/checkers.hpp"
#include "opvet/core.hpp"
#include "opvet/shapes.hpp"
