#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/attrs/convert.hpp"

namespace opvet::detail {

namespace adl_barrier {

/// The look-ups that `AttributeMap` and `AttrValues` share. `Self::View(name)` is unset if the
/// attribute has no value.
template <typename Self>
class AttrReader {
 public:
  /// Whether the attribute has a value.
  bool Has(std::string_view name) const { return self().View(name).kind() != AttrKind::kUnset; }

  /// The value, if there is one and it converts to `T` without loss.
  template <typename T>
  std::optional<T> Find(std::string_view name) const& {
    return As<T>(self().View(name));
  }
  template <typename T>
  std::optional<T> Find(std::string_view name) const&& {
    RequireOwning<T>();
    return Find<T>(name);
  }

  /// `Find`, or else `fallback`, whose type is the one asked for. A literal gives a `std::string`.
  template <typename T>
  OPVET_ALWAYS_INLINE auto GetOr(std::string_view name, T fallback) const& {
    using Value = std::conditional_t<std::is_same_v<T, const char*>, std::string, T>;
    const AttrView& view = self().View(name);
    if (Fits(view, kAttrType<Value>)) return Value(Convert<Value>(view));
    return Value(std::move(fallback));
  }
  template <typename T>
  auto GetOr(std::string_view name, T fallback) const&& {
    RequireOwning<decltype(GetOr(name, fallback))>();
    return GetOr(name, std::move(fallback));
  }

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
};

}  // namespace adl_barrier

}  // namespace opvet::detail
