#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "opvet/core/dtype_set.hpp"

namespace opvet::detail {

/// A parameter that takes the name of a type variable, a dtype, or a set of dtypes.
struct DTypeRule {
  constexpr DTypeRule(const char* name) : variable(name), is_variable(true) {}
  constexpr DTypeRule(std::string_view name) : variable(name), is_variable(true) {}
  DTypeRule(const std::string& name) : variable(name), is_variable(true) {}
  constexpr DTypeRule(DType dtype) : allowed(dtype) {}
  constexpr DTypeRule(const DTypeSet& dtypes) : allowed(dtypes) {}
  constexpr DTypeRule(std::initializer_list<DType> dtypes) : allowed(dtypes) {}

  std::string_view variable;
  DTypeSet allowed;
  bool is_variable = false;
};

}  // namespace opvet::detail
