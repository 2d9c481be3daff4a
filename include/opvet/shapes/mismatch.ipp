#pragma once

#include "opvet/shapes/mismatch.hpp"

namespace opvet {

OPVET_INLINE Report RankMismatch(ShapeView shape, detail::Text expected, ShapeView origin) {
  const std::string_view source = origin.label_or({});
  return Mismatch(code::kRankMismatch, shape.label_or({}),
                  source.empty() ? "{2} has rank {0}, expected {1}"
                                 : "{2} has rank {0}, expected {1} from `{3}` {4}",
                  {shape.rank(), expected, shape, source, origin});
}

OPVET_INLINE Report SizeMismatch(std::string_view code, ShapeView shape, int64_t axis,
                                 detail::Text expected, ShapeView origin) {
  const std::string_view source = origin.label_or({});
  return Mismatch(code, shape.label_or({}),
                  source.empty() ? "{2} has {0} at axis {3}, expected {1}"
                                 : "{2} has {0} at axis {3}, expected {1} from `{4}` {5}",
                  {shape[axis], expected, shape, axis, source, origin});
}

OPVET_INLINE Report LengthMismatch(ShapeView list, int64_t expected, std::string_view each) {
  return Mismatch(code::kWrongLength, list.label_or({}),
                  "{2} has {3}, expected {1}, one for each {4}",
                  {list.rank(), expected, list, detail::Count(list.rank(), "element"), each});
}

}  // namespace opvet
