#pragma once

#include "opvet/values/statistics.hpp"

namespace opvet {

OPVET_INLINE std::string Statistics::ToString() const {
  std::string kinds;
  const auto add = [&kinds](int64_t number, const char* kind) {
    if (number > 0) {
      kinds += detail::Format(kinds.empty() ? " ({} {}" : ", {} {}", {number, kind});
    }
  };
  add(negative_count, "negative");
  add(zero_count, "zero");
  add(positive_count, "positive");
  add(nan_count, "nan");
  add(pos_inf_count, "inf");
  add(neg_inf_count, "-inf");
  std::string out = detail::Count(count, "element") + kinds + (kinds.empty() ? "" : ")");
  if (!min || !max || !mean || !abs_mean) return out;
  return detail::Format("{}, min {}, max {}, mean {}, abs mean {}",
                        {out, *min, *max, *mean, *abs_mean});
}

}  // namespace opvet
