#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "opvet/attrs/attr_type.hpp"
#include "opvet/core/index_iterator.hpp"
#include "opvet/core/int_list.hpp"

namespace opvet {
namespace detail {

class AcceptSet;
struct AttrViewAccess;

/// What a view knows of a host's own type.
struct HostType {
  std::string_view name;
  TensorRef (*as_tensor)(const void*);
};

template <typename T>
constexpr HostType DescribeHostType() {
  if constexpr (kIsTensor<T>) {
    return {TypeName<T>(),
            [](const void* object) { return TensorRef(*static_cast<const T*>(object)); }};
  } else {
    return {TypeName<T>(), nullptr};
  }
}

template <typename T>
inline constexpr HostType kHostType = DescribeHostType<T>();

template <typename T, typename... Choices>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Choices> || ...);

/// The owning types that a kind identifies, so that a view can hand back the very object.
template <typename T>
inline constexpr bool kIsStandardAttr =
    kIsOneOf<T, std::string, std::vector<bool>, std::vector<int32_t>, std::vector<int64_t>,
             std::vector<float>, std::vector<double>, std::vector<std::string>>;

/// Whether an `AttrView` of a temporary `T` outlives it.
template <typename T>
inline constexpr bool kIsViewedByValue =
    std::is_arithmetic_v<T> || kIsOneOf<std::remove_cv_t<T>, DType, std::string_view, const char*>;

template <typename List, typename Element = ContiguousElementOf<List>>
using PackedElementOf = Requires<kIsOneOf<Element, float, double> ||
                                 (kIsIntegerRange<List> && std::is_signed_v<Element>)>;
template <typename List>
using AsPackedList = PackedElementOf<List>;

}  // namespace detail

/// Borrows the value of one attribute, wherever the host keeps it. Numbers are copied.
class AttrView {
 public:
  /// Makes element `index` of a list.
  using ElementAt = AttrView (*)(const void* list, size_t index);
  using const_iterator = detail::IndexIterator<AttrView, AttrView>;

  /// Unset.
  AttrView() = default;

  /// Views a number, string, `DType`, `Scalar`, tensor, indexable list, or any other object, which
  /// is then opaque. A null pointer to such an object is unset.
  template <typename T, detail::Requires<!std::is_base_of_v<AttrView, T>> = 0>
  OPVET_ALWAYS_INLINE explicit AttrView([[maybe_unused]] const T& value)
      : kind_(detail::kAttrType<T>.kind), is_list_(detail::kAttrType<T>.is_list) {
    if constexpr (detail::kAttrType<T>.is_list) {
      ViewList(value);
    } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, DType>) {
      integer_ =
          static_cast<int64_t>(value);  // NOLINT(bugprone-signed-char-misuse): int8_t is a number
    } else if constexpr (std::is_floating_point_v<T>) {
      real_ = static_cast<double>(value);
    } else if constexpr (detail::kIsString<T>) {
      ViewString(value);
    } else if constexpr (!detail::kIsAbsence<T>) {
      object_ = static_cast<const void*>(&value);
      host_type_ = &detail::kHostType<T>;
      if constexpr (detail::kAttrType<T>.kind == AttrKind::kOpaque &&
                    detail::kValid<detail::PointeeOf, T>) {
        if (!value) kind_ = AttrKind::kUnset;
      } else if constexpr (std::is_pointer_v<T> && !detail::kIsTensor<T>) {
        if (value == nullptr) kind_ = AttrKind::kUnset;  // `void*`
      }
    }
  }

  /// A list that is read through `at`, such as one of boxed values.
  static AttrView List(const void* list, size_t size, ElementAt at) {
    AttrView view;
    view.kind_ = AttrKind::kMixed;
    view.is_list_ = true;
    view.object_ = list;
    view.size_ = size;
    view.at_ = at;
    return view;
  }

  /// A placeholder: it passes, and the rules that name it are skipped.
  static AttrView Deferred() {
    AttrView view;
    view.kind_ = AttrKind::kDeferred;
    return view;
  }

  /// Of the value, or of the elements of a list.
  AttrKind kind() const { return kind_; }
  bool is_list() const { return is_list_; }

  AttrType type() const {
    if (kind_ != AttrKind::kTensor && kind_ != AttrKind::kOpaque) return {kind_, is_list_};
    if (size() == 0) return {kind_, is_list_, host_type_->name};
    for (const AttrView element : *this) {
      if (element.kind_ == kind_) return {kind_, true, element.host_type_->name};
    }
    return {AttrKind::kMixed, true};
  }

  /// The elements of a list; none of anything else.
  size_t size() const { return is_list_ ? size_ : 0; }
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, size()}; }

  OPVET_ALWAYS_INLINE AttrView operator[](size_t index) const {
    if (!is_packed_) return at_(object_, index);
    if (kind_ == AttrKind::kInt64) return AttrView(detail::LoadElement<int64_t>(object_, index));
    if (kind_ == AttrKind::kInt32) return AttrView(detail::LoadElement<int32_t>(object_, index));
    if (kind_ == AttrKind::kFloat) return AttrView(detail::LoadElement<float>(object_, index));
    return AttrView(detail::LoadElement<double>(object_, index));
  }

  /// Each of these requires one value of its kind. `As` converts, and checks.

  Scalar number() const {
    if (kind_ == AttrKind::kScalar) return *static_cast<const Scalar*>(object_);
    if (detail::IsRealKind(kind_)) return real_;
    if (kind_ == AttrKind::kBool) return integer_ != 0;
    return kind_ == AttrKind::kUInt64 ? Scalar(static_cast<uint64_t>(integer_)) : Scalar(integer_);
  }
  int64_t integer() const { return integer_; }
  std::string_view string() const { return {static_cast<const char*>(object_), size_}; }
  DType dtype() const { return static_cast<DType>(integer_); }
  TensorRef tensor() const { return host_type_->as_tensor(object_); }

  /// The viewed object itself, if it is a `T`: a host's type, a `std::string` or a `std::vector` of
  /// a built-in kind. Otherwise null.
  template <typename T>
  const T* original() const {
    constexpr AttrType kType = detail::kAttrType<T>;
    if (kind_ != kType.kind || is_list_ != kType.is_list) return nullptr;
    if constexpr (detail::kIsStandardAttr<T>) {
      if (is_standard_) return static_cast<const T*>(is_list_ && !is_packed_ ? object_ : owner_);
    } else if constexpr (!kType.is_list && !kType.name.empty()) {
      if (host_type_->name == kType.name) return static_cast<const T*>(object_);
    }
    return nullptr;
  }

  /// The value as a message shows it.
  std::string ToString() const;

 private:
  friend class detail::AcceptSet;
  friend struct detail::AttrViewAccess;

  template <typename T>
  OPVET_ALWAYS_INLINE void ViewString(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      if (value == nullptr) {
        kind_ = AttrKind::kUnset;
        return;
      }
    }
    const std::string_view text = value;
    object_ = text.data();
    size_ = text.size();
    owner_ = static_cast<const void*>(&value);
    is_standard_ = detail::kIsStandardAttr<T>;
  }

  template <typename T>
  OPVET_ALWAYS_INLINE void ViewList(const T& list) {
    size_ = static_cast<size_t>(std::size(list));
    is_standard_ = detail::kIsStandardAttr<T>;
    if constexpr (detail::kValid<detail::AsPackedList, T>) {
      is_packed_ = true;
      object_ = std::data(list);
      owner_ = &list;
    } else {
      static_assert(
          std::is_reference_v<decltype(list[0])> || detail::kIsViewedByValue<detail::ElementOf<T>>,
          "opvet: this list makes its elements on demand, so a view of it would dangle; "
          "pass it as an opvet::AttrValue, or copy it into a std::vector");
      object_ = &list;
      at_ = [](const void* object, size_t index) {
        const T& items = *static_cast<const T*>(object);
        const detail::ElementOf<T>& item = items[static_cast<decltype(std::size(items))>(index)];
        return AttrView(item);
      };
      if constexpr (!detail::kAttrType<T>.name.empty()) {
        // An empty list has no element to tell its type.
        if (size_ == 0) host_type_ = &detail::kHostType<detail::ElementOf<T>>;
      }
    }
  }

  union {
    int64_t integer_ = 0;
    double real_;
    const void* object_;  // or the characters of a string, or the elements of a packed list
  };
  size_t size_ = 0;
  union {
    const void* owner_ = nullptr;  // of those characters or elements
    ElementAt at_;
    const detail::HostType* host_type_;
  };
  AttrKind kind_ = AttrKind::kUnset;
  bool is_list_ = false;
  bool is_packed_ = false;
  bool is_standard_ = false;
};

namespace detail {

/// Reads a view's representation.
struct AttrViewAccess {
  /// The bits of a number or a dtype; the address of any other single value.
  static uint64_t Bits(const AttrView& value) { return LoadElement<uint64_t>(&value.integer_, 0); }

  /// Requires one opaque value.
  static const void* Object(const AttrView& value) { return value.object_; }

  /// Null unless it is a list of contiguous `int64_t`s.
  static const int64_t* Int64s(const AttrView& value) {
    const bool is_packed = value.is_packed_ && value.kind_ == AttrKind::kInt64;
    return is_packed ? static_cast<const int64_t*>(value.object_) : nullptr;
  }

  /// Views an array of single values. The list has their kind, if they share one.
  static AttrView ListOf(const AttrView* elements, size_t size) {
    AttrView list = AttrView::List(elements, size, [](const void* array, size_t index) {
      return static_cast<const AttrView*>(array)[index];
    });
    for (size_t i = 0; i < size; ++i) {
      list.kind_ = i == 0 || elements[i].kind_ == list.kind_ ? elements[i].kind_ : AttrKind::kMixed;
    }
    return list;
  }
};

}  // namespace detail
}  // namespace opvet

OPVET_DETAIL_PRINTABLE(AttrView);

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_view.ipp"
#endif
