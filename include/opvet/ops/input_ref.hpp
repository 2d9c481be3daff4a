// Takes a host's inputs, by position or by name, and makes them the operands of a call.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/ops/call.hpp"
#include "opvet/ops/port.hpp"

namespace opvet::detail {

/// One of the inputs in a braced list: any tensor, a `ValueSpec`, or `std::nullopt`.
class InputRef {
 public:
  InputRef(DType dtype, ShapeView shape) : tensor_(dtype, shape) {}
  InputRef(const ValueSpec& spec) : tensor_(std::nullopt), spec_(&spec) {}

  template <typename T, Requires<kIsTensor<T> || kIsAbsence<T>> = 0>
  InputRef(const T& handle) : tensor_(handle), host_(handle) {
    if constexpr (std::is_same_v<decltype(FindTensor(handle)), const ValueSpec*>) {
      spec_ = FindTensor(handle);
    }
  }

  OPVET_ALWAYS_INLINE Operand operand() const {
    return spec_ != nullptr ? Operand(*spec_)
                            : Operand(tensor_, host_.is_present() ? &host_ : nullptr);
  }

 private:
  TensorRef tensor_;
  AnyTensor host_;
  const ValueSpec* spec_ = nullptr;
};

using InputRefs = InlineVector<InputRef, 32>;

/// Calls `use` with a range that holds the elements of `range`, which may make them on demand.
template <typename Range, typename Use>
auto WithElements(const Range& range, const Use& use) {
  if constexpr (kHoldsElements<Range>) {
    return use(range);
  } else {
    InlineVector<ElementOf<Range>, 8> copies;
    for (auto&& element : range) copies.emplace_back(std::forward<decltype(element)>(element));
    return use(copies);
  }
}

/// A port's name, with its tensor or its list of them.
class NamedInput {
 public:
  template <typename T>
  NamedInput(std::string_view port, const T& value) : name(port), value_(&value), add_(&Add<T>) {}

  template <typename T>
  NamedInput(std::string_view port, const std::initializer_list<T>& list)
      : name(port), value_(&list), add_(&Add<std::initializer_list<T>>) {}

  void AddTo(InputRefs* refs) const { add_(value_, refs); }

  std::string_view name;

 private:
  template <typename T>
  static void Add(const void* value, InputRefs* refs) {
    if constexpr (kIsTensor<T> || kIsAbsence<T>) {
      refs->emplace_back(*static_cast<const T*>(value));
    } else {
      static_assert(kHoldsElements<T>,
                    "opvet: this list makes its tensors on demand; copy it into a std::vector");
      for (const auto& element : *static_cast<const T*>(value)) refs->emplace_back(element);
    }
  }

  const void* value_;
  void (*add_)(const void*, InputRefs*);
};

template <typename Range>
using PortNameOf = Requires<kIsString<Bare<decltype(std::declval<ElementOf<Range>>().first)>>>;

/// Inputs that come by name, in any order.
class NamedInputs {
 public:
  explicit NamedInputs(const Ports& ports);

  void Add(const NamedInput& input);

  /// Puts the inputs in the order of the ports. Gives the errors of their names.
  Report Finish();

  /// After `Finish`.
  Call call() const { return {operands_, counts_.data()}; }

 private:
  struct Misnamed {
    std::string name;
    size_t first;
    size_t count;
  };

  /// Gives each misnamed input to the port that it most likely meant, which is then not missing.
  OPVET_COLD Report PlaceUnknown();

  const Ports& ports_;
  InputRefs refs_;                // as they came
  RawVector<size_t, 16> firsts_;  // of each port in `refs_`, or `kNotFound`
  RawVector<size_t, 16> counts_;
  Operands operands_;
  HeapVector<Misnamed> unknown_;
  Report report_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/ops/input_ref.ipp"
#endif
