// The shape rules of common ops. Each checks its arguments and gives the shape of the result.
#pragma once

#include "opvet/rules/concat.hpp"
#include "opvet/rules/conv.hpp"
#include "opvet/rules/einsum.hpp"
#include "opvet/rules/flatten.hpp"
#include "opvet/rules/gather.hpp"
#include "opvet/rules/matmul.hpp"
#include "opvet/rules/pad.hpp"
#include "opvet/rules/pool.hpp"
#include "opvet/rules/reshape.hpp"
#include "opvet/rules/slice.hpp"
#include "opvet/rules/squeeze.hpp"
#include "opvet/rules/tile.hpp"
#include "opvet/rules/transpose.hpp"
#include "opvet/shapes.hpp"
