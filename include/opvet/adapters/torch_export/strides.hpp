// Checks the views that depend on strides, which a file declares and inference does not carry.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/adapters/torch_export/metadata.hpp"
#include "opvet/shapes/size.hpp"

namespace opvet::detail::pt2 {

/// Whether a tensor can take the shape `target` without a copy: each run of axes that is dense in
/// memory must become a run of the target's. Requires equal counts of elements, above 0.
inline bool CanView(const Placing& tensor, const Shape& target) {
  int64_t next = target.rank();
  Dim run = 1;  // elements in the current run
  Dim extent;   // its stride times that
  for (int64_t axis = tensor.sizes.rank(); axis-- > 0;) {
    if (tensor.sizes[axis] == 1) continue;
    if (run != 1 && tensor.strides[axis] != extent) {
      Dim taken = 1;
      while (next > 0 && taken.size() < run.size()) taken = taken * target[--next];
      if (taken != run) return false;
      run = 1;
    }
    run = run * tensor.sizes[axis];
    extent = tensor.strides[axis] * tensor.sizes[axis];
  }
  return true;
}

/// `name` is that of the tensor, and `target` the declared shape of its view.
inline Report CheckView(std::string_view name, const Placing& tensor, const Shape& target) {
  if (!tensor.is_known() || !target.is_static()) return {};
  const std::optional<Dim> count = Product(tensor.sizes);
  const bool is_comparable =
      count && count->size() > 0 && IsWellFormed(target) && count == Product(target);
  if (!is_comparable || CanView(tensor, target)) return {};
  return Fail(code::kWrongStride, name, "{} has the strides {}, which allow no view as {}",
              {tensor.sizes, tensor.strides, target})
      .WithRole("value")
      .WithHelp("use `reshape`, or `clone` it first");
}

/// A view with these sizes and strides stays within an input of the program. Only a dense input is
/// taken to fill its storage.
inline Report CheckWithinStorage(std::string_view name, const Placing& input, const Placing& view) {
  if (!input.is_known() || input.offset != 0 || !IsWellFormed(input.sizes)) return {};
  const int64_t available = input.StorageSize();
  if (Product(input.sizes) != Dim(available) || view.sizes.rank() != view.strides.rank()) return {};
  if (!IsWellFormed(view.sizes) || !IsWellFormed(view.strides)) return {};
  if (view.StorageSize() <= available) return {};
  return Mismatch(code::kOutOfRange, name, "has {} elements, but its view needs {}",
                  {available, view.StorageSize()})
      .WithRole("value");
}

}  // namespace opvet::detail::pt2
