// A host's tensor with its type erased, for checkers that are stored before that type is known.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/core/tensor.hpp"

namespace opvet {
namespace detail {

/// How to read one type of tensor.
struct TensorReader {
  DType (*dtype)(const void*);
  Shape (*shape)(const void*);
  Shape (*strides)(const void*);
  Device (*device)(const void*);
  const void* (*data)(const void*);
  std::optional<size_t> (*byte_length)(const void*);
  bool (*is_padded)(const void*);
  std::string (*name)(const void*);
};

template <typename T>
struct ReaderFor {
  using Source = TensorSource<T>;

  static const T& Cast(const void* tensor) { return *static_cast<const T*>(tensor); }

  static Shape ReadStrides([[maybe_unused]] const void* tensor) {
    if constexpr (kValid<StridesOf, T>) {
      return ShapeView(Source::strides(Cast(tensor)));
    } else {
      return {};
    }
  }

  static std::string ReadName([[maybe_unused]] const void* tensor) {
    if constexpr (kValid<HostNameOf, T>) {
      return std::string(std::string_view(Source::name(Cast(tensor))));
    } else {
      return {};
    }
  }

  static constexpr TensorReader kReader = {
      [](const void* tensor) -> DType { return Source::dtype(Cast(tensor)); },
      [](const void* tensor) -> Shape { return ViewDims<T>(Source::dims(Cast(tensor))); },
      ReadStrides,
      [](const void* tensor) { return DeviceOf(Cast(tensor)); },
      [](const void* tensor) { return DataAddress(Cast(tensor)); },
      [](const void* tensor) { return ByteLength(Cast(tensor)); },
      [](const void* tensor) { return IsPadded(Cast(tensor)); },
      ReadName,
  };
};

namespace adl_barrier {

/// Borrows any tensor, or stands for an absent one. It is two pointers, and reads on demand.
class AnyTensor {
 public:
  /// Absent.
  AnyTensor() = default;

  template <typename T, Requires<!std::is_same_v<T, AnyTensor>> = 0,
            Requires<kIsTensor<T> || kIsAbsence<T>> = 0>
  AnyTensor(const T& handle) {
    if (const auto* tensor = FindTensor(handle)) Borrow(*tensor);
  }

  /// The accessors below require it.
  bool is_present() const { return tensor_ != nullptr; }

  DType dtype() const { return reader_->dtype(tensor_); }

  /// A copy, as a host may make its sizes on demand.
  Shape shape() const { return reader_->shape(tensor_); }

  /// In elements. Empty if it is row-major, and of unknown rank if its layout has none.
  Shape strides() const { return reader_->strides(tensor_); }

  Device device() const { return reader_->device(tensor_); }
  bool is_padded() const { return reader_->is_padded(tensor_); }

  /// Null or empty if the host's `TensorSource` lacks them.
  const void* data() const { return reader_->data(tensor_); }
  std::optional<size_t> byte_length() const { return reader_->byte_length(tensor_); }
  std::string name() const { return reader_->name(tensor_); }

  /// "float32 [2, 3]".
  std::string ToString() const { return Format("{} {}", {dtype(), shape()}); }

  /// The host's tensor, or null unless it is a `T`. A shared library that hides its symbols has
  /// readers of its own, so this is also null for a tensor that was borrowed in another.
  template <typename T>
  const T* As() const {
    return reader_ == &ReaderFor<T>::kReader ? static_cast<const T*>(tensor_) : nullptr;
  }

 private:
  void Borrow(const AnyTensor& other) { *this = other; }

  template <typename T>
  void Borrow(const T& tensor) {
    tensor_ = &tensor;
    reader_ = &ReaderFor<T>::kReader;
  }

  const void* tensor_ = nullptr;
  const TensorReader* reader_ = nullptr;
};

}  // namespace adl_barrier
}  // namespace detail

template <>
struct TensorSource<detail::AnyTensor> {
  using Tensor = detail::AnyTensor;

  static bool defined(const Tensor& tensor) { return tensor.is_present(); }
  static Shape dims(const Tensor& tensor) { return tensor.shape(); }
  static DType dtype(const Tensor& tensor) { return tensor.dtype(); }
  static Shape strides(const Tensor& tensor) { return tensor.strides(); }
  static Device device(const Tensor& tensor) { return tensor.device(); }
  static bool is_padded(const Tensor& tensor) { return tensor.is_padded(); }
  static const void* data(const Tensor& tensor) { return tensor.data(); }
  static std::optional<size_t> byte_length(const Tensor& tensor) { return tensor.byte_length(); }
  static std::string name(const Tensor& tensor) { return tensor.name(); }
};

}  // namespace opvet
