// Two units instantiate the same functions, one with exceptions and one without. Whichever copies
// the linker keeps, each unit must behave as it does alone.
#pragma once

#include "opvet/attrs.hpp"

inline opvet::OpAttrChecker DeclareConv() {
  opvet::OpAttrChecker conv("conv2d");
  conv.AddAttrChecker<int>("groups").GreaterThan(0);
  return conv;
}

opvet::Report NormalizeWithoutExceptions(opvet::AttributeMap* attrs);
