// Checkers of a tensor's size, layout and place. Their value is a host's tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/checkers.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/shapes/axes.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet {
namespace detail {

template <typename T>
constexpr void RequireTensor() {
  static_assert(kValid<DimsOf, T>,
                "opvet: this checker takes a tensor; specialise opvet::TensorSource for its type");
}

template <typename T>
OPVET_ALWAYS_INLINE bool IsAbsent([[maybe_unused]] const T& tensor) {
  RequireTensor<T>();
  if constexpr (kValid<DefinedOf, T>) {
    return !TensorSource<T>::defined(tensor);
  } else {
    return false;
  }
}

/// Calls `use(shape)`.
template <typename T, typename Use>
OPVET_ALWAYS_INLINE auto WithShape([[maybe_unused]] const T& tensor, const Use& use) {
  if constexpr (kValid<DimsOf, T>) {
    return use(ViewDims<T>(TensorSource<T>::dims(tensor)));
  } else {
    return use(ShapeView());  // `RequireTensor` has failed
  }
}

/// Calls `use(shape, strides)`; the strides are empty if the tensor is row-major, and have no rank
/// if its layout has none.
template <typename T, typename Use>
OPVET_ALWAYS_INLINE auto WithLayout([[maybe_unused]] const T& tensor, const Use& use) {
  RequireTensor<T>();
  if constexpr (!kValid<DimsOf, T>) {
    return use(ShapeView(), ShapeView());
  } else if constexpr (kValid<StridesOf, T>) {
    return use(ViewDims<T>(TensorSource<T>::dims(tensor)),
               ShapeView(TensorSource<T>::strides(tensor)));
  } else {
    return use(ViewDims<T>(TensorSource<T>::dims(tensor)), ShapeView());
  }
}

/// False if a layout cannot be judged: the shape is malformed, or the strides do not go with it.
bool IsStrided(const ShapeView& shape, const ShapeView& strides);

/// Requires `!IsStrided(shape, strides)`.
OPVET_COLD Report NotStrided(std::string_view subject, ShapeView shape, ShapeView strides);

/// The errors of a tensor that failed a checker of its layout. `explain(shape, strides)` gives
/// those of one that is present and strided.
template <typename T, typename Explain>
Report ExplainLayout(std::string_view subject, const T& tensor, const Explain& explain) {
  if (IsAbsent(tensor)) return Fail(code::kMissingTensor, subject, "is missing");
  return WithLayout(tensor, [&](const ShapeView& shape, const ShapeView& strides) {
    return IsStrided(shape, strides) ? explain(shape, strides)
                                     : NotStrided(subject, shape, strides);
  });
}

/// Unknown where no stride matters: along an axis of one element, and in an empty tensor.
Dim EffectiveStride(ShapeView shape, ShapeView strides, int64_t axis);

/// Invalid if the shape is malformed, or the count overflows.
inline Dim CountElements(const ShapeView& shape) {
  return IsWellFormed(shape) ? Product(shape).value_or(Dim::Invalid()) : Dim::Invalid();
}

/// `found` is what a checker made of the element count of `shape`.
OPVET_COLD Report WrongElementCount(std::string_view subject, ShapeView shape, const Report& found);

/// Requires `data` to be null or misaligned, or `alignment` not to be positive.
OPVET_COLD Report NotAligned(std::string_view subject, ShapeView shape, const void* data,
                             int64_t alignment);

namespace adl_barrier {

template <typename Inner>
struct ElementCountChecker : Builtin<ElementCountChecker<Inner>> {
  static constexpr bool kRunsUserCode = RunsUserCode<Inner>();

  constexpr explicit ElementCountChecker(Inner checker) : inner(std::move(checker)) {}

  template <typename T>
  Verdict Judge(const T& tensor) const {
    if (OPVET_UNLIKELY(IsAbsent(tensor))) return Verdict::kInvalid;
    return detail::Judge(inner, WithShape(tensor, CountElements));
  }

  CheckerTree ToTree() const { return CheckerTree(CheckerTree::kElementCountIs, {TreeOf(inner)}); }

  template <typename T>
  Report Explain(std::string_view subject, const T& tensor) const {
    if (IsAbsent(tensor)) return Fail(code::kMissingTensor, subject, "is missing");
    return WithShape(tensor, [&](const ShapeView& shape) {
      return WrongElementCount(subject, shape,
                               detail::Explain(inner, subject, CountElements(shape)));
    });
  }

  Inner inner;
};

struct AlignmentChecker : Builtin<AlignmentChecker> {
  constexpr explicit AlignmentChecker(int64_t bytes) : alignment(bytes) {}

  template <typename T>
  Verdict Judge(const T& tensor) const {
    if (OPVET_UNLIKELY(IsAbsent(tensor) || alignment <= 0)) return Verdict::kInvalid;
    const auto address = reinterpret_cast<uintptr_t>(DataAddress(tensor));
    if (OPVET_LIKELY(address != 0 && address % Magnitude(alignment) == 0)) return Verdict::kTrue;
    if (WithShape(tensor, CountElements) == 0) return Verdict::kUnknown;
    return address == 0 ? Verdict::kInvalid : Verdict::kFalse;
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kAlignedTo, {ConstantTree(alignment)});
  }

  template <typename T>
  Report Explain(std::string_view subject, const T& tensor) const {
    if (IsAbsent(tensor)) return Fail(code::kMissingTensor, subject, "is missing");
    return WithShape(tensor, [&](const ShapeView& shape) {
      return NotAligned(subject, shape, DataAddress(tensor), alignment);
    });
  }

  int64_t alignment;
};

template <typename Inner>
struct StrideChecker : Builtin<StrideChecker<Inner>> {
  static constexpr bool kRunsUserCode = RunsUserCode<Inner>();

  constexpr StrideChecker(int64_t which, Inner checker) : axis(which), inner(std::move(checker)) {}

  template <typename T>
  OPVET_ALWAYS_INLINE Verdict Judge(const T& tensor) const {
    if (OPVET_UNLIKELY(IsAbsent(tensor))) return Verdict::kInvalid;
    const auto passes_as_given = [this](const ShapeView& shape,
                                        const ShapeView& strides) OPVET_INLINE_LAMBDA {
      const int64_t at = axis < 0 ? axis + shape.rank() : axis;
      return strides.rank() == shape.rank() && at >= 0 && at < shape.rank() &&
             detail::Judge(inner, strides[at]) == Verdict::kTrue;
    };
    return OPVET_LIKELY(WithLayout(tensor, passes_as_given))
               ? Verdict::kTrue
               : Detach(*this).JudgeEffectiveStride(tensor);
  }

  template <typename T>
  OPVET_NOINLINE Verdict JudgeEffectiveStride(const T& tensor) const {
    return WithLayout(tensor, [this](const ShapeView& shape, const ShapeView& strides) {
      if (!IsStrided(shape, strides)) return Verdict::kInvalid;
      if (!shape.has_rank()) return Verdict::kUnknown;
      if (!IsAxisOf(axis, shape.rank())) return Verdict::kInvalid;
      return detail::Judge(inner,
                           EffectiveStride(shape, strides, axis < 0 ? axis + shape.rank() : axis));
    });
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kStrideIs, {ConstantTree(axis), TreeOf(inner)});
  }

  template <typename T>
  Report Explain(std::string_view subject, const T& tensor) const {
    return ExplainLayout(subject, tensor, [&](const ShapeView& shape, const ShapeView& strides) {
      if (!IsAxisOf(axis, shape.rank())) {
        return WrongRank(subject, shape, Format("one with an axis {}", {axis}));
      }
      const Dim stride = EffectiveStride(shape, strides, axis < 0 ? axis + shape.rank() : axis);
      return Mismatch(code::kWrongStride, subject, "{2} has stride {0} at axis {3}, expected {1}",
                      {stride, inner.Describe(), shape, axis});
    });
  }

  int64_t axis;
  Inner inner;
};

struct ContiguousChecker : Builtin<ContiguousChecker> {
  static Verdict IsRowMajor(const ShapeView& shape, const ShapeView& strides);

  template <typename T>
  Verdict Judge(const T& tensor) const {
    return IsAbsent(tensor) ? Verdict::kInvalid : WithLayout(tensor, IsRowMajor);
  }

  static CheckerTree ToTree() { return CheckerTree(CheckerTree::kContiguous); }

  template <typename T>
  Report Explain(std::string_view subject, const T& tensor) const {
    return ExplainLayout(subject, tensor, [&](const ShapeView& shape, const ShapeView& strides) {
      return Mismatch(code::kWrongStride, subject, "{2} has strides {0}, expected {1}",
                      {strides, "a contiguous tensor", shape});
    });
  }
};

struct DeviceChecker : Builtin<DeviceChecker> {
  static constexpr size_t kMaxTypeBytes = 32;

  constexpr explicit DeviceChecker(Device wanted) : type(wanted.type), index(wanted.index) {}

  template <typename T>
  Verdict Judge(const T& tensor) const {
    if (OPVET_UNLIKELY(IsAbsent(tensor))) return Verdict::kInvalid;
    const Device actual = DeviceOf(tensor);
    return ToVerdict(actual.type == std::string_view(type) && (index < 0 || actual.index == index));
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kOnDevice, {ConstantTree(Device{type, index}.ToString())});
  }

  template <typename T>
  Report Explain(std::string_view subject, const T& tensor) const {
    if (IsAbsent(tensor)) return Fail(code::kMissingTensor, subject, "is missing");
    return Mismatch(code::kWrongDevice, subject, "is on {}, expected {}",
                    {DeviceOf(tensor), Device{type, index}});
  }

  FixedString<kMaxTypeBytes> type;
  int index;
};

}  // namespace adl_barrier

}  // namespace detail

/// The stride at `axis`, in elements, equals a number or passes a checker. A stride that is never
/// used, as along an axis of size 1, passes. A tensor that has no strides, such as a sparse one,
/// fails.
template <typename Stride>
constexpr auto StrideIs(detail::Integer axis, Stride stride) {
  if constexpr (detail::kIsChecker<Stride>) {
    return detail::StrideChecker<Stride>(axis, std::move(stride));
  } else {
    return StrideIs(static_cast<int64_t>(axis), EqualTo(stride));
  }
}

/// The number of elements equals a number or passes a checker. A count that is not known passes.
template <typename Count>
constexpr auto ElementCountIs(Count count) {
  if constexpr (detail::kIsChecker<Count>) {
    return detail::ElementCountChecker<Count>(std::move(count));
  } else {
    return ElementCountIs(EqualTo(count));
  }
}

/// The address of the first element is a multiple of `bytes`. An empty tensor passes. Any other
/// fails if its address is null, or if its `TensorSource` has no `data`.
constexpr auto AlignedTo(detail::Integer bytes) { return detail::AlignmentChecker(bytes); }

/// Dense and row-major, as PyTorch's `is_contiguous` has it.
constexpr auto Contiguous() { return detail::ContiguousChecker(); }

/// On this device; on any of its type if it has no index.
constexpr auto OnDevice(Device device) { return detail::DeviceChecker(device); }
constexpr auto OnDevice(const char* type) {
  return OnDevice(Device{type == nullptr ? "null" : type});
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/tensor_checkers.ipp"
#endif
