#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/attrs/attr_view.hpp"
#include "opvet/core/boxed.hpp"

namespace opvet {
namespace detail {
class AttrArena;
}

/// Owns the value of one attribute, of any kind, and is a view of it. Copies share that value,
/// which never changes.
class AttrValue : public AttrView {
 public:
  /// An empty list, as in `{"axes", {}}`. `std::nullopt` makes an unset value.
  AttrValue() : AttrView(List(nullptr, 0, nullptr)) {}

  template <typename T, detail::Requires<!std::is_base_of_v<AttrView, T>> = 0>
  AttrValue(T value) {  // NOLINT(performance-unnecessary-value-param): the last branch moves it
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, DType> || detail::kIsAbsence<T>) {
      View(AttrView(value));
    } else if constexpr (detail::kIsString<T> && !std::is_same_v<T, std::string>) {
      const AttrView text(value);
      if (text.kind() == AttrKind::kString) Own(std::string(text.string()));
    } else if constexpr (std::is_same_v<T, IntView> || std::is_same_v<T, IntList>) {
      Own(IntList(value));
    } else if constexpr (detail::kAttrType<T>.is_list && !detail::kIsStandardAttr<T>) {
      std::vector<Element<detail::ElementOf<T>>> items;  // as `value` may be a view
      // NOLINTNEXTLINE(performance-inefficient-vector-operation): not every range knows its size
      for (auto&& item : value) items.emplace_back(item);
      Own(std::move(items));
    } else {
      Own(std::move(value));
    }
  }

  /// A braced list, even of one element.
  template <typename T, detail::Requires<!std::is_base_of_v<AttrView, T>> = 0>
  AttrValue(std::initializer_list<T> items) {
    Own(std::vector<Element<T>>(items.begin(), items.end()));
  }

  /// A braced list of numbers of several types: `{1, 0.5}`.
  template <typename Number = Scalar>
  AttrValue(std::initializer_list<Scalar> items) {
    Own(std::vector<Number>(items));
  }

  AttrValue(const AttrValue&) = default;
  ~AttrValue() = default;

  /// Leaves `other` unset.
  AttrValue(AttrValue&& other) noexcept : AttrView(other), storage_(std::move(other.storage_)) {
    other.View(AttrView());
  }

  AttrValue& operator=(AttrValue other) noexcept {
    View(other);
    storage_.swap(other.storage_);
    return *this;
  }

  /// Owns nothing: what `view` borrows must outlive the value and its copies.
  static AttrValue Borrow(const AttrView& view) {
    AttrValue value;
    value.View(view);
    return value;
  }

 private:
  friend struct Node;
  friend class detail::AttrArena;

  template <typename T>
  using Element = std::conditional_t<detail::kIsString<T>, std::string, T>;

  void View(const AttrView& view) { static_cast<AttrView&>(*this) = view; }

  template <typename T>
  void Own(T value) {
    storage_ = detail::ShareErased<T>(std::move(value));
    View(AttrView(*static_cast<const T*>(storage_.get())));
  }

  std::shared_ptr<void> storage_;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(AttrValue);
