#pragma once

#include "opvet/attrs/attr_view.hpp"

namespace opvet {

OPVET_INLINE std::string AttrView::ToString() const {
  const auto show = [](const AttrView& element) {
    return element.is_list_ ? "[...]" : element.ToString();
  };
  if (is_list_) return '[' + detail::Join(*this, show) + ']';
  if (kind_ == AttrKind::kFloat) return detail::Show(static_cast<float>(real_));
  if (detail::IsNumberKind(kind_)) return number().ToString();
  if (kind_ == AttrKind::kString) return detail::Quote(string());
  if (kind_ == AttrKind::kDType) return detail::Show(dtype());
  return type().ToString();
}

}  // namespace opvet
