// Limits on a shape, and how many elements and bytes it holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/core/result.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet {

/// What `ValidateShape` allows.
struct ShapeLimits {
  int64_t min_rank = 0;
  int64_t max_rank = kMaxRank;
  bool allow_empty = true;    ///< a size of 0
  bool allow_dynamic = true;  ///< a named or unknown size, or an unknown rank
  std::optional<int64_t> max_elements = std::nullopt;
};

/// The number of elements; unknown if a size is, unless another is 0.
inline Result<Dim> ElementCount(ShapeView shape) {
  OPVET_RETURN_IF_ERROR(detail::CheckShape(shape, "shape"));
  if (std::optional<Dim> count = detail::Product(shape)) return std::move(*count);
  return detail::SizeOverflow(shape.label_or("shape"), shape, "the element count");
}

namespace detail {

Result<Dim> CountBytes(std::string_view subject, const TensorRef& tensor);

}  // namespace detail

/// Checks a shape against limits. A negative size, an empty name and an element count that
/// overflows are always errors.
Report ValidateShape(std::string_view subject, ShapeView shape, const ShapeLimits& limits = {});

/// The bytes of a dense tensor. Types narrower than a byte are packed, unless the host pads them.
/// Not known for a dtype without a `BitWidth`, such as strings.
inline Result<Dim> ByteSize(const TensorRef& tensor) { return detail::CountBytes("shape", tensor); }

/// Refuses a tensor that certainly takes more than `limit` bytes, and one whose dtype has no
/// `BitWidth` to count them by.
Report ValidateByteSize(std::string_view subject, const TensorRef& tensor, detail::Integer limit);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/size.ipp"
#endif
