#pragma once

#include "opvet/core/dtype_set.hpp"

namespace opvet {

OPVET_INLINE std::string DTypeSet::ToString() const {
  std::string names;
  ForEach([&names](DType dtype) {
    names.append(names.empty() ? "" : ", ").append(opvet::ToString(dtype));
  });
  return '{' + names + '}';
}

namespace detail {

OPVET_INLINE std::string DescribeDTypes(DTypeSet dtypes) {
  if (dtypes.empty()) return "no dtype";
  std::string out;
  const auto add = [&](const DTypeSet& part, const std::string& words) {
    if (part.empty() || !(part - dtypes).empty()) return;
    out += out.empty() ? words : " or " + words;
    dtypes = dtypes - part;
  };
  add(kAllTypes, "any dtype");
  add(kNumericTypes, "a numeric type");
  add(kFloatingTypes, "a floating type");
  add(kIntegerTypes, "an integer type");
  add(HostDTypes(), "a host's dtype");
  const std::string braced = dtypes.ToString();
  add(DTypeSet(dtypes), (dtypes.size() > 1 ? "one of " : "") + braced.substr(1, braced.size() - 2));
  return out;
}

}  // namespace detail
}  // namespace opvet
