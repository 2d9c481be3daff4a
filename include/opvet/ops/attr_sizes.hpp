#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "opvet/attrs/convert.hpp"
#include "opvet/shapes/dim_bindings.hpp"

namespace opvet::detail {

/// Binds an integer attribute as a schema does: one as a size, and a list as a group.
inline void BindAttrValue(const std::string& name, const AttrView& value, DimBindings* dims) {
  if (const std::optional<int64_t> size = As<int64_t>(value)) {
    static_cast<void>(dims->Bind(name, *size));
  } else if (const std::optional<IntList> sizes = As<IntList>(value)) {
    static_cast<void>(dims->Match(name, *sizes, '*' + name));
  }
}

}  // namespace opvet::detail
