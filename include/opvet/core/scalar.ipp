#pragma once

#include "opvet/core/scalar.hpp"

namespace opvet {

OPVET_INLINE std::string Scalar::ToString() const {
  if (kind_ == Kind::kBool) return detail::Show(magnitude_ != 0);
  if (kind_ == Kind::kInteger) return (negative_ ? "-" : "") + detail::Show(magnitude_);
  if (kind_ == Kind::kReal) return detail::Show(real_);
  return detail::Format(imag_ < 0 ? "({}{}j)" : "({}+{}j)", {real_, imag_});
}

}  // namespace opvet
