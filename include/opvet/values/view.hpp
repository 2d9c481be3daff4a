// A tensor's memory, and the check that it can be read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "opvet/core/dtype_set.hpp"
#include "opvet/core/int_list.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/shapes/dtypes.hpp"
#include "opvet/shapes/size.hpp"
#include "opvet/values/codes.hpp"

namespace opvet {

/// Borrows a tensor's memory, and keeps a copy of its shape and strides. Any tensor whose
/// `TensorSource` has `data` converts to one. Nothing is checked until a function reads it.
class TensorView {
 public:
  /// An absent tensor.
  TensorView() = default;

  /// `data` is the first element, at any alignment. `strides` count elements, and are row-major if
  /// empty. With a `byte_length`, only that many bytes from `data` on may be read.
  TensorView(const void* data, DType dtype, ShapeView shape, IntView strides = {},
             std::optional<size_t> byte_length = std::nullopt, Device device = {})
      : data_(data),
        shape_(shape),
        strides_(strides),
        byte_length_(byte_length),
        device_(device),
        dtype_(dtype),
        present_(true) {}

  template <typename T, detail::Requires<!std::is_same_v<T, TensorView>> = 0,
            detail::Requires<detail::kIsTensor<T> || detail::kIsAbsence<T>> = 0>
  TensorView([[maybe_unused]] const T& handle) {
    if constexpr (!detail::kIsAbsence<T>) {
      if (const auto* tensor = detail::FindTensor(handle)) Read(*tensor);
    }
  }

  bool is_present() const { return present_; }
  const void* data() const { return data_; }
  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  const IntList& strides() const { return strides_; }
  std::optional<size_t> byte_length() const { return byte_length_; }
  Device device() const { return device_; }

 private:
  friend struct TensorSource<TensorView>;

  void Read(const TensorView& view) { *this = view; }

  template <typename T>
  void Read(const T& tensor) {
    using Source = TensorSource<T>;
    static_assert(detail::kValid<detail::DataOf, T>,
                  "opvet: to check its values, give this type's opvet::TensorSource a `data`");
    if constexpr (detail::kValid<detail::DataOf, T>) data_ = Source::data(tensor);
    shape_.Append(detail::ViewDims<T>(Source::dims(tensor)));
    if constexpr (detail::kValid<detail::StridesOf, T>) {
      const auto& strides = Source::strides(tensor);
      strides_ = IntList(IntView(strides));
      is_strided_ = ShapeView(strides).has_rank();
    }
    byte_length_ = detail::ByteLength(tensor);
    if constexpr (detail::kValid<detail::WhyNoDataOf, T>) {
      if (data_ == nullptr) no_data_ = Source::why_no_data(tensor);
    }
    is_padded_ = detail::IsPadded(tensor);
    device_ = detail::DeviceOf(tensor);
    dtype_ = Source::dtype(tensor);
    present_ = true;
  }

  const void* data_ = nullptr;
  Shape shape_;
  IntList strides_;
  std::optional<size_t> byte_length_;
  Device device_;
  detail::NoData no_data_;
  DType dtype_ = DType::kUnknown;
  bool present_ = false;
  bool is_strided_ = true;
  bool is_padded_ = false;
};

template <>
struct TensorSource<TensorView> {
  static bool defined(const TensorView& view) { return view.is_present(); }
  static const Shape& dims(const TensorView& view) { return view.shape(); }
  static DType dtype(const TensorView& view) { return view.dtype(); }
  static ShapeView strides(const TensorView& view) {
    return view.is_strided_ ? ShapeView(view.strides()) : ShapeView::UnknownRank();
  }
  static Device device(const TensorView& view) { return view.device(); }
  static const void* data(const TensorView& view) { return view.data(); }
  static std::optional<size_t> byte_length(const TensorView& view) { return view.byte_length(); }
  static bool is_padded(const TensorView& view) { return view.is_padded_; }
  static detail::NoData why_no_data(const TensorView& view) { return view.no_data_; }
};

namespace detail {

constexpr bool IsFloat8(DType dtype) {
  return dtype >= DType::kFloat8E4M3FN && dtype <= DType::kFloat8E4M3B11FNUZ;
}

constexpr bool IsReadable(DType dtype) {
  return (dtype >= DType::kBool && dtype <= DType::kComplex128) || IsFloat8(dtype);
}

constexpr bool IsFloating(DType dtype) { return InfoOf(dtype).family == DTypeFamily::kFloating; }

constexpr bool IsComplex(DType dtype) { return InfoOf(dtype).family == DTypeFamily::kComplex; }

/// The dtype of each half of a complex one. Any other is its own.
constexpr DType PartOf(DType dtype) {
  if (dtype == DType::kComplex32) return DType::kFloat16;
  if (dtype == DType::kComplex64) return DType::kFloat32;
  return dtype == DType::kComplex128 ? DType::kFloat64 : dtype;
}

constexpr int64_t WidthOf(DType dtype) { return BitWidth(dtype) / 8; }

/// The element count of a tensor that passed `CheckReadable`.
inline int64_t CountOf(const TensorView& tensor) {
  uint64_t count = 1;  // unsigned: may overflow before a later size of 0
  for (const Dim& dim : tensor.shape()) count *= static_cast<uint64_t>(dim.size());
  return static_cast<int64_t>(count);
}

/// Must pass before any read of a tensor's memory.
Report CheckReadable(std::string_view subject, const TensorView& tensor);

/// Refuses a complex tensor, on behalf of the `work` that needs real numbers.
Report CheckReal(std::string_view subject, DType dtype, Text work);

enum class DTypeMatch : uint8_t {
  kSame,
  kAnyPrecision,  ///< two floating dtypes may differ, and so may two complex ones
};

/// Checks that two tensors are readable and have the same dtype and shape.
Report CheckAlike(std::string_view subject, const TensorView& tensor, std::string_view other_name,
                  const TensorView& other, DTypeMatch match = DTypeMatch::kSame);

}  // namespace detail
}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/view.ipp"
#endif
