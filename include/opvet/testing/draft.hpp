// A call in the making, in a form that is easy to vary.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/attrs/attribute_map.hpp"
#include "opvet/attrs/plain_value.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet::detail::cases {

/// Saturates, and takes an unknown size for 1.
inline int64_t ElementCountOf(const ShapeView& shape) {
  double count = 1;
  for (const Dim& size : shape) count *= size.is_known() ? static_cast<double>(size.size()) : 1;
  return count < 0x1p62 ? static_cast<int64_t>(count) : int64_t{1} << 62;
}

/// One input. If its port reads elements, it keeps as many as its shape has, within its dtype.
class DraftValue {
 public:
  explicit DraftValue(bool has_elements) : spec_(DType::kFloat32, {}), has_elements_(has_elements) {
    Refresh();
  }

  const ValueSpec& spec() const { return spec_; }
  IntList sizes() const {
    IntList sizes;
    for (const Dim& size : spec_.shape) sizes.push_back(size.size());
    return sizes;
  }
  size_t rank() const { return static_cast<size_t>(spec_.shape.rank()); }
  const std::vector<double>& elements() const { return elements_; }

  /// Whether its port reads elements, but it has too many to hold.
  bool lacks_elements() const {
    return has_elements_ && ElementCountOf(spec_.shape) > Constant::kMaxElements;
  }

  void SetType(ValueKind kind, DType dtype) {
    spec_.kind = kind;
    spec_.dtype = dtype;
    Refresh();
  }

  /// A negative size becomes 0.
  void SetSizes(const IntList& sizes) {
    spec_.shape = {};
    for (const int64_t size : sizes) spec_.shape.push_back((std::max)(size, int64_t{0}));
    Refresh();
  }

  void SetSize(size_t axis, int64_t size) {
    IntList changed = sizes();
    changed[axis] = size;
    SetSizes(changed);
  }

  /// Drops axes from the end, or adds axes of this size there.
  void SetRank(size_t rank, int64_t size) {
    IntList changed = sizes();
    changed.resize(rank, size);
    SetSizes(changed);
  }

  void SetElements(std::vector<double> elements) {
    elements_ = std::move(elements);
    Refresh();
  }

  void SetElement(size_t index, double element) {
    elements_[index] = element;
    Refresh();
  }

 private:
  void Refresh() {
    if (!has_elements_) return;
    const DType dtype = spec_.dtype;
    const bool is_real = kFloatingTypes.contains(dtype);
    spec_.constant = {};
    if (lacks_elements() || spec_.kind != ValueKind::kTensor ||
        !(is_real || (kIntegerTypes | DType::kBool).contains(dtype))) {
      return elements_.clear();
    }
    const double filler = elements_.empty() ? 1 : elements_.back();
    elements_.resize(static_cast<size_t>(ElementCountOf(spec_.shape)), filler);
    if (is_real) {
      spec_.constant = Constant::OfReals(elements_);
      return;
    }
    const bool is_signed = kSignedIntegerTypes.contains(dtype);
    const int bits =
        dtype == DType::kBool ? 1 : (std::min)(BitWidth(dtype) - (is_signed ? 1 : 0), 53);
    const auto end = static_cast<double>(int64_t{1} << bits);
    IntList integers;
    for (double& element : elements_) {
      element = std::clamp(std::trunc(element), is_signed ? -end : 0, end - 1);
      integers.push_back(static_cast<int64_t>(element));
    }
    spec_.constant = Constant::OfIntegers(integers);
  }

  ValueSpec spec_;
  std::vector<double> elements_;
  bool has_elements_;
};

using DraftValues = std::vector<DraftValue>;

struct Draft {
  /// Calls `visit(DraftValue&)` for each input.
  template <typename Visit>
  void ForEachValue(const Visit& visit) {
    for (DraftValues& values : ports) {
      for (DraftValue& value : values) visit(value);
    }
  }

  IntList DistinctSizes() const {
    IntList sizes;
    for (const DraftValues& values : ports) {
      for (const DraftValue& value : values) {
        for (const Dim& size : value.spec().shape) {
          if (std::find(sizes.begin(), sizes.end(), size.size()) == sizes.end())
            sizes.push_back(size.size());
        }
      }
    }
    return sizes;
  }

  /// Everywhere, so that the sizes that were equal still are.
  void ReplaceSize(int64_t from, int64_t to) {
    ForEachValue([&](DraftValue& value) {
      IntList sizes = value.sizes();
      if (std::find(sizes.begin(), sizes.end(), from) == sizes.end()) return;
      std::replace(sizes.begin(), sizes.end(), from, to);
      value.SetSizes(sizes);
    });
  }

  PlainValues attrs;                         ///< by declaration; unset if absent
  std::vector<DraftValues> ports;            ///< by declaration; empty if absent
  std::optional<AttributeMap::Entry> stray;  ///< an attribute that is given as it is
};

template <typename T>
void AppendBytes(const T& number, std::string* key) {
  key->append(reinterpret_cast<const char*>(&number), sizeof(number));
}

/// Equal values have equal keys, and no others do.
inline void AppendKey(const AttrView& value, std::string* key) {
  AppendBytes(value.kind(), key);
  AppendBytes(value.size(), key);
  for (const AttrView element : value) AppendKey(element, key);
  if (value.is_list()) return;
  if (value.kind() == AttrKind::kString) key->append(value.string()).push_back('\0');
  if (value.kind() == AttrKind::kString || !IsSet(value)) return;
  AppendBytes(value.number().real(), key);
  AppendBytes(value.number().magnitude(), key);
}

inline std::string KeyOf(const Draft& draft) {
  std::string key = draft.stray ? draft.stray->name : "";
  if (draft.stray) AppendKey(draft.stray->value, &key);
  for (const AttrValue& value : draft.attrs) AppendKey(value, &key);
  for (const DraftValues& values : draft.ports) {
    AppendBytes(values.size(), &key);
    for (const DraftValue& value : values) {
      AppendBytes(value.spec().dtype, &key);
      AppendBytes(value.spec().kind, &key);
      AppendBytes(value.rank(), &key);
      for (const Dim& size : value.spec().shape) AppendBytes(size.size(), &key);
      for (const double element : value.elements()) AppendBytes(element, &key);
    }
  }
  return key;
}

}  // namespace opvet::detail::cases
