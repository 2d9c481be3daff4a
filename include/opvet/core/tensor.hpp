// What opvet knows of a tensor, and how it reads a host's own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/core/dtype.hpp"
#include "opvet/core/maybe.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/core/traits.hpp"

namespace opvet {

/// A dtype and a shape, either of which may be unknown.
struct TensorSpec {
  DType dtype = DType::kUnknown;
  Shape shape = Shape::UnknownRank();

  /// "float32 [batch, 784]".
  std::string ToString() const { return detail::Format("{} {}", {dtype, shape}); }

  friend bool operator==(const TensorSpec& a, const TensorSpec& b) {
    return a.dtype == b.dtype && a.shape == b.shape;
  }
  friend bool operator!=(const TensorSpec& a, const TensorSpec& b) { return !(a == b); }
};

/// Where a tensor's memory is.
struct Device {
  std::string_view type = "cpu";  ///< lower case, and never freed: a literal
  int index = -1;                 ///< negative if there is none

  /// "cpu", "cuda:1".
  std::string ToString() const { return detail::Format(index < 0 ? "{}" : "{}:{}", {type, index}); }

  friend constexpr bool operator==(Device a, Device b) {
    return a.type == b.type && a.index == b.index;
  }
  friend constexpr bool operator!=(Device a, Device b) { return !(a == b); }
};

/// Specialise this for a host's tensor type, which is then accepted wherever a tensor is; so is a
/// pointer, smart pointer or optional to it, whose null is an absent tensor. Members are static,
/// take the tensor, and all but the first two may be left out:
///
///     dims         anything that is a shape
///     dtype        a DType
///     kDynamic     a constant: the size that stands for "unknown"
///     defined      false for an absent tensor
///     name         a string: what the user calls it, for errors
///     strides      a list of integers, in elements; empty or left out if row-major
///     is_padded    true if an element narrower than a byte takes a whole one; packed if left out
///     device       a Device; the CPU if left out
///     data         the address of the first element
///     byte_length  how many bytes may be read from there
template <typename T, typename Enable = void>
struct TensorSource {};

// Not `is_base_of`, which does not compile for a class that is only declared.
template <typename T>
struct TensorSource<T, std::enable_if_t<std::is_convertible_v<T*, const TensorSpec*>>> {
  static const Shape& dims(const TensorSpec& spec) { return spec.shape; }
  static DType dtype(const TensorSpec& spec) { return spec.dtype; }
};

namespace detail {

template <typename T>
using DimsOf = decltype(TensorSource<T>::dims(std::declval<const T&>()));
template <typename T>
using DynamicMarkerOf = decltype(TensorSource<T>::kDynamic);
template <typename T>
using DefinedOf = decltype(TensorSource<T>::defined(std::declval<const T&>()));
template <typename T>
using HostNameOf = decltype(TensorSource<T>::name(std::declval<const T&>()));
template <typename T>
using StridesOf = decltype(TensorSource<T>::strides(std::declval<const T&>()));
template <typename T>
using HostDeviceOf = decltype(TensorSource<T>::device(std::declval<const T&>()));
template <typename T>
using IsPaddedOf = decltype(TensorSource<T>::is_padded(std::declval<const T&>()));
template <typename T>
using DataOf = decltype(TensorSource<T>::data(std::declval<const T&>()));
template <typename T>
using ByteLengthOf = decltype(TensorSource<T>::byte_length(std::declval<const T&>()));
template <typename T>
using WhyNoDataOf = decltype(TensorSource<T>::why_no_data(std::declval<const T&>()));

/// What a `TensorSource`'s `why_no_data` says of a tensor whose memory is not its values.
struct NoData {
  const char* kind = nullptr;  ///< "sparse"; null if there is nothing to say
  const char* remedy = nullptr;
};

template <typename Handle>
using PointeeOf = Bare<decltype((void)static_cast<bool>(std::declval<const Handle&>()),
                                *std::declval<const Handle&>())>;

template <typename T>
inline constexpr bool kIsAbsence = std::is_null_pointer_v<T> || std::is_same_v<T, std::nullopt_t>;

template <typename T>
constexpr bool LeadsToTensor() {
  if constexpr (!kValid<DimsOf, T> && kValid<PointeeOf, T>) {
    if constexpr (!std::is_same_v<PointeeOf<T>, T>) return LeadsToTensor<PointeeOf<T>>();
  }
  return kValid<DimsOf, T>;
}

/// A tensor, or something that may point to one.
template <typename T>
inline constexpr bool kIsTensor = LeadsToTensor<T>();

/// The tensor that `handle` is or points to; null if it is absent.
template <typename T>
const auto* FindTensor([[maybe_unused]] const T& handle) {
  if constexpr (kValid<DefinedOf, T>) {
    return TensorSource<T>::defined(handle) ? &handle : nullptr;
  } else if constexpr (kValid<DimsOf, T>) {
    return &handle;
  } else if constexpr (kIsTensor<T>) {
    return handle ? FindTensor(*handle) : nullptr;
  } else {
    static_assert(kIsAbsence<T>,
                  "opvet: not a tensor; specialise opvet::TensorSource for this type");
    return static_cast<const TensorSpec*>(nullptr);
  }
}

/// Views what `TensorSource<T>::dims` returned, which the caller keeps alive.
template <typename T, typename Dims>
OPVET_ALWAYS_INLINE ShapeView ViewDims(const Dims& dims) {
  if constexpr (kValid<DynamicMarkerOf, T> && std::is_convertible_v<const Dims&, IntView>) {
    return ShapeView(IntView(dims), static_cast<int64_t>(TensorSource<T>::kDynamic));
  } else {
    return ShapeView(dims);
  }
}

template <typename T>
Device DeviceOf([[maybe_unused]] const T& tensor) {
  if constexpr (kValid<HostDeviceOf, T>) {
    return TensorSource<T>::device(tensor);
  } else {
    return {};
  }
}

/// The address of the first element; null if the host does not tell it.
template <typename T>
const void* DataAddress([[maybe_unused]] const T& tensor) {
  if constexpr (kValid<DataOf, T>) {
    return TensorSource<T>::data(tensor);
  } else {
    return nullptr;
  }
}

/// How many bytes may be read from that address, if the host tells it.
template <typename T>
std::optional<size_t> ByteLength([[maybe_unused]] const T& tensor) {
  if constexpr (!kValid<ByteLengthOf, T>) {
    return std::nullopt;
  } else if constexpr (std::is_integral_v<Bare<ByteLengthOf<T>>>) {
    const auto length = TensorSource<T>::byte_length(tensor);
    return IsNegative(length) ? 0 : static_cast<size_t>(length);
  } else {
    return TensorSource<T>::byte_length(tensor);
  }
}

/// True if an element narrower than a byte takes a whole one.
template <typename T>
bool IsPadded([[maybe_unused]] const T& tensor) {
  if constexpr (kValid<IsPaddedOf, T>) {
    return TensorSource<T>::is_padded(tensor);
  } else {
    return false;
  }
}

}  // namespace detail

/// Borrows the dtype and shape of any tensor, or stands for an absent one.
class TensorRef {
 public:
  TensorRef(DType dtype, ShapeView shape) : view_(shape), dtype_(dtype), present_(true) {}

  template <typename T, detail::Requires<detail::kIsTensor<T> || detail::kIsAbsence<T>> = 0>
  TensorRef(const T& handle) {
    if (const auto* tensor = detail::FindTensor(handle)) Read(*tensor);
  }

  /// Of an absent tensor, the dtype and the rank are unknown.
  bool is_present() const { return present_; }
  DType dtype() const { return dtype_; }
  ShapeView shape() const { return copy_ ? ShapeView(*copy_) : view_; }
  bool is_padded() const { return is_padded_; }

 private:
  template <typename T>
  void Read(const T& tensor) {
    using Dims = detail::DimsOf<T>;
    present_ = true;
    is_padded_ = detail::IsPadded(tensor);
    dtype_ = TensorSource<T>::dtype(tensor);
    if constexpr (std::is_lvalue_reference_v<Dims> || std::is_same_v<Dims, ShapeView> ||
                  std::is_same_v<Dims, IntView>) {
      view_ = detail::ViewDims<T>(TensorSource<T>::dims(tensor));
    } else {
      copy_.emplace(detail::ViewDims<T>(TensorSource<T>::dims(tensor)));
    }
  }

  ShapeView view_ = ShapeView::UnknownRank();
  DType dtype_ = DType::kUnknown;
  bool present_ = false;
  bool is_padded_ = false;
  detail::Maybe<Shape> copy_;  // of sizes that the host made on demand
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(TensorSpec);
OPVET_DETAIL_PRINTABLE(Device);
