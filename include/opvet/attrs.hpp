// Declares an op's attributes, and checks a host's own map of them.
#pragma once

#include "opvet/attrs/attr_parser.hpp"
#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attribute_map.hpp"
#include "opvet/attrs/op_attr_checker.hpp"
#include "opvet/checkers.hpp"
