// Adapts `at::Tensor` to opvet. An `IntArrayRef` works as a shape or a list without an adapter.
#pragma once

#include <ATen/core/TensorBase.h>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/stored.hpp"
#include "opvet/core/tensor.hpp"

namespace opvet {
namespace aten {

/// A known size, or one named after its expression: "s0", "2*s0". Adds no guard to a trace.
inline Dim ToDim(const c10::SymInt& size) {
  if (const std::optional<int64_t> known = size.maybe_as_int()) return *known;
  return size.toSymNodeImplUnowned()->str();
}

/// `ToDim` of each size.
inline Shape ToShape(c10::SymIntArrayRef sizes) {
  Shape shape;
  for (const c10::SymInt& size : sizes) shape.push_back(ToDim(size));
  return shape;
}

/// The dtype of a `ScalarType`; `kUnknown` for `Undefined`, `kOther` for one newer than opvet.
constexpr DType ToDType(c10::ScalarType type) {
  using Type = c10::ScalarType;
  // clang-format off
  switch (type) {
    case Type::Bool:             return DType::kBool;
    case Type::Char:             return DType::kInt8;
    case Type::Short:            return DType::kInt16;
    case Type::Int:              return DType::kInt32;
    case Type::Long:             return DType::kInt64;
    case Type::Byte:             return DType::kUInt8;
    case Type::UInt16:           return DType::kUInt16;
    case Type::UInt32:           return DType::kUInt32;
    case Type::UInt64:           return DType::kUInt64;
    case Type::Half:             return DType::kFloat16;
    case Type::BFloat16:         return DType::kBFloat16;
    case Type::Float:            return DType::kFloat32;
    case Type::Double:           return DType::kFloat64;
    case Type::ComplexHalf:      return DType::kComplex32;
    case Type::ComplexFloat:     return DType::kComplex64;
    case Type::ComplexDouble:    return DType::kComplex128;
    case Type::Float8_e4m3fn:    return DType::kFloat8E4M3FN;
    case Type::Float8_e4m3fnuz:  return DType::kFloat8E4M3FNUZ;
    case Type::Float8_e5m2:      return DType::kFloat8E5M2;
    case Type::Float8_e5m2fnuz:  return DType::kFloat8E5M2FNUZ;
    case Type::Float8_e8m0fnu:   return DType::kFloat8E8M0FNU;
    case Type::Float4_e2m1fn_x2: return DType::kFloat4E2M1FNx2;
    case Type::Int1:             return DType::kInt1;
    case Type::Int2:             return DType::kInt2;
    case Type::Int3:             return DType::kInt3;
    case Type::Int4:             return DType::kInt4;
    case Type::Int5:             return DType::kInt5;
    case Type::Int6:             return DType::kInt6;
    case Type::Int7:             return DType::kInt7;
    case Type::UInt1:            return DType::kUInt1;
    case Type::UInt2:            return DType::kUInt2;
    case Type::UInt3:            return DType::kUInt3;
    case Type::UInt4:            return DType::kUInt4;
    case Type::UInt5:            return DType::kUInt5;
    case Type::UInt6:            return DType::kUInt6;
    case Type::UInt7:            return DType::kUInt7;
    case Type::QInt8:            return DType::kQInt8;
    case Type::QUInt8:           return DType::kQUInt8;
    case Type::QInt32:           return DType::kQInt32;
    case Type::QUInt4x2:         return DType::kQUInt4x2;
    case Type::QUInt2x4:         return DType::kQUInt2x4;
    case Type::Bits1x8:          return DType::kBits1x8;
    case Type::Bits2x4:          return DType::kBits2x4;
    case Type::Bits4x2:          return DType::kBits4x2;
    case Type::Bits8:            return DType::kBits8;
    case Type::Bits16:           return DType::kBits16;
    case Type::Undefined:        return DType::kUnknown;
    default:                     return DType::kOther;
  }
  // clang-format on
}

}  // namespace aten

namespace detail {

/// Indexed by `c10::DeviceType`. `c10::DeviceTypeName` would build a string for each tensor.
inline constexpr std::string_view kAtenDevices[] = {
    "cpu",  "cuda", "mkldnn", "opengl", "opencl", "ideep", "hip",
    "fpga", "maia", "xla",    "vulkan", "metal",  "xpu",   "mps",
    "meta", "hpu",  "ve",     "lazy",   "ipu",    "mtia",  "privateuseone"};

inline std::string_view AtenDeviceName(c10::DeviceType type) {
  if (type == c10::DeviceType::PrivateUse1 && c10::is_privateuse1_backend_registered()) {
    // A backend is named once for a process. A `FixedString` has no destructor to run at exit.
    static const FixedString<64> name(c10::get_privateuse1_backend());
    return name;
  }
  const auto index = static_cast<uint8_t>(type);
  return index < std::size(kAtenDevices) ? kAtenDevices[index] : "unknown";
}

/// A tensor's sizes or strides: borrowed if all of them are numbers, and otherwise owned.
class AtenDims {
 public:
  OPVET_ALWAYS_INLINE explicit AtenDims(c10::SymIntArrayRef dims)
      : numbers_(c10::asIntArrayRefUnchecked(dims)) {
    if (OPVET_UNLIKELY(!c10::asIntArrayRefSlowOpt(dims))) owned_.reset(Name(dims));
  }

  /// `rank` unknown sizes; no list at all for `kUnknownRank`.
  OPVET_ALWAYS_INLINE explicit AtenDims(int64_t rank) : owned_(OfRank(rank)) {}

  OPVET_ALWAYS_INLINE operator ShapeView() const {
    return OPVET_UNLIKELY(owned_) ? ShapeView(*owned_) : ShapeView(numbers_);
  }

  /// For `TensorView`. Empty for symbolic or unknown strides, as such a tensor has no data.
  explicit operator IntView() const { return owned_ ? IntView() : IntView(numbers_); }

 private:
  OPVET_COLD static Shape* Name(c10::SymIntArrayRef dims) { return new Shape(aten::ToShape(dims)); }

  OPVET_COLD static Shape* OfRank(int64_t rank) { return new Shape(Shape::OfRank(rank)); }

  c10::IntArrayRef numbers_;
  std::unique_ptr<const Shape> owned_;
};

}  // namespace detail

/// An undefined tensor is absent. Symbolic sizes and strides are named, and a nested tensor's sizes
/// are unknown. A sparse tensor has no strides, and nor has a nested one that is not contiguous.
template <typename T>
struct TensorSource<T, std::enable_if_t<std::is_convertible_v<T*, const at::TensorBase*>>> {
  static bool defined(const T& tensor) { return tensor.defined(); }
  static DType dtype(const T& tensor) { return aten::ToDType(tensor.scalar_type()); }

  OPVET_ALWAYS_INLINE static detail::AtenDims dims(const T& tensor) {
    if (OPVET_UNLIKELY(tensor.is_nested())) return detail::AtenDims(tensor.dim());
    return detail::AtenDims(tensor.sym_sizes());
  }

  OPVET_ALWAYS_INLINE static detail::AtenDims strides(const T& tensor) {
    if (OPVET_UNLIKELY(tensor.is_nested() || tensor.layout() != c10::kStrided)) {
      const bool is_row_major = tensor.is_nested() && tensor.is_contiguous();
      return is_row_major ? detail::AtenDims(c10::SymIntArrayRef())
                          : detail::AtenDims(kUnknownRank);
    }
    return detail::AtenDims(tensor.sym_strides());
  }

  static Device device(const T& tensor) {
    const c10::Device device = tensor.device();
    return {detail::AtenDeviceName(device.type()), device.index()};
  }

  /// `uint1` to `int7` take a byte for each element.
  static bool is_padded(const T& /*tensor*/) { return true; }

  static const void* data(const T& tensor) {
    return HoldsItsValues(tensor) ? tensor.const_data_ptr() : nullptr;
  }

  /// A storage can be shrunk under its tensors, as FSDP does.
  static std::optional<size_t> byte_length(const T& tensor) {
    if (!HoldsItsValues(tensor)) return std::nullopt;
    const size_t length = tensor.storage().nbytes();
    const size_t offset = static_cast<size_t>(tensor.storage_offset()) * tensor.itemsize();
    return offset < length ? length - offset : 0;
  }

  static detail::NoData why_no_data(const T& tensor) {
    const c10::TensorImpl& impl = *tensor.unsafeGetTensorImpl();
    if (impl.is_nested()) return {"nested", "call `unbind()`, and check each part"};
    if (impl.is_python_dispatch())
      return {"a Python subclass", "pass the plain tensor that it wraps"};
    if (impl.key_set().has(c10::DispatchKey::Functionalize)) {
      return {"a functional tensor",
              "call `sync` and then `from_functional_tensor`, of `at::functionalization::impl`"};
    }
    if (impl.is_mkldnn()) return {"in MKL-DNN's layout", "call `to_dense()` first"};
    if (impl.layout() != c10::kStrided) return {"sparse", "call `to_dense()` first"};
    if (impl.is_neg()) return {"a negated view", "call `resolve_neg()` first"};
    if (impl.is_conj()) return {"a conjugated view", "call `resolve_conj()` first"};
    if (impl._is_zerotensor()) return {"a zero tensor without memory", "call `clone()` first"};
    return {};
  }

 private:
  /// False if the memory is missing or does not hold the logical values.
  static bool HoldsItsValues(const T& tensor) {
    const c10::TensorImpl& impl = *tensor.unsafeGetTensorImpl();
    return why_no_data(tensor).kind == nullptr && impl.has_storage() &&
           !impl.has_symbolic_sizes_strides() && impl.storage_initialized();
  }
};

}  // namespace opvet
