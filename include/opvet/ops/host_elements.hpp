// Reads the elements of a host's tensor, for a port that `ReadsElements()`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/core/arena.hpp"
#include "opvet/ops/call.hpp"
#include "opvet/shapes/tensor_checkers.hpp"

namespace opvet::detail {

class HostElements {
 public:
  /// They can be read only if they are on the CPU, all there, and contiguous.
  explicit HostElements(const Operand& input) : dtype_(input.dtype) {
    if (!input.is_present || input.host == nullptr || !IsWellFormed(input.shape)) return;
    const AnyTensor& tensor = *input.host;
    const int64_t count = Product(input.shape).value_or(Dim()).size();
    const auto width = static_cast<size_t>(BitWidth(dtype_) / 8);
    if (count < 0 || width == 0 || tensor.device().type != "cpu" || !Contiguous()(tensor)) return;
    if (count > 0 && tensor.data() == nullptr) return;
    if (tensor.byte_length().value_or(kHighest<size_t>) / width < static_cast<size_t>(count))
      return;
    data_ = tensor.data();
    count_ = static_cast<size_t>(count);
  }

  /// In place if they have 32 or 64 bits, and otherwise widened in `arena`.
  std::optional<IntView> Integers(Arena* arena) const {
    if (!count_) return std::nullopt;
    if (dtype_ == DType::kInt64) return View<int64_t>();
    if (dtype_ == DType::kInt32) return View<int32_t>();
    if (dtype_ == DType::kUInt64) return View<uint64_t>();
    if (dtype_ == DType::kUInt32) return View<uint32_t>();
    if (dtype_ == DType::kInt16) return Widen<int16_t>(arena);
    if (dtype_ == DType::kUInt16) return Widen<uint16_t>(arena);
    if (dtype_ == DType::kInt8) return Widen<int8_t>(arena);
    if (dtype_ == DType::kUInt8 || dtype_ == DType::kBool) return Widen<uint8_t>(arena);
    return std::nullopt;
  }

  /// The value, if there is one element, of float32 or float64.
  std::optional<double> SoleReal() const {
    if (count_ != size_t{1}) return std::nullopt;
    if (dtype_ == DType::kFloat32) return double{LoadElement<float>(data_, 0)};
    if (dtype_ == DType::kFloat64) return LoadElement<double>(data_, 0);
    return std::nullopt;
  }

 private:
  template <typename T>
  IntView View() const {
    return {static_cast<const T*>(data_), count_.value_or(0)};
  }

  template <typename T>
  IntView Widen(Arena* arena) const {
    const size_t count = count_.value_or(0);
    int64_t* wide = arena->Words(count);
    for (size_t i = 0; i < count; ++i) wide[i] = int64_t{LoadElement<T>(data_, i)};
    return {wide, count};
  }

  DType dtype_;
  const void* data_ = nullptr;
  std::optional<size_t> count_;  // empty if they cannot be read
};

}  // namespace opvet::detail
