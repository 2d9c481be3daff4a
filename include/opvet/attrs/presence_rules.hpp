// Rules on which attributes are given together.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/attrs/attr_values.hpp"
#include "opvet/core/fail.hpp"

namespace opvet::detail {

/// A parameter that takes a braced list or a vector of names. A bare `std::vector<std::string>`
/// would read `{{"a", "b"}}` as one string between two iterators.
struct NameList {
  NameList(std::initializer_list<std::string_view> names) : list(names.begin(), names.end()) {}
  NameList(std::vector<std::string> names) : list(std::move(names)) {}

  template <typename Range, Requires<kIsString<ElementOf<Range>>> = 0>
  NameList(const Range& names) : list(std::begin(names), std::end(names)) {}

  std::vector<std::string> list;
};

OPVET_COLD Report MissingBeside(std::string_view missing, std::string_view given);

struct MutuallyExclusiveRule {
  Report operator()(const AttrValues& attrs) const;

  std::vector<std::string> names;
};

struct AllOrNoneRule {
  Report operator()(const AttrValues& attrs) const;

  std::vector<std::string> names;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/presence_rules.ipp"
#endif
