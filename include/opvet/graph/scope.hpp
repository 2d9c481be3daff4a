// The values of one graph while it is verified. A scope links to the one around it, and copies
// nothing from it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <string>
#include <string_view>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/stable_list.hpp"
#include "opvet/core/suggest.hpp"
#include "opvet/graph/graph.hpp"

namespace opvet::detail {

struct ScopedValue {
  enum State : uint8_t { kLater, kReady, kAbsent, kUndefined };

  std::string_view name;
  const ValueSpec* spec = nullptr;  ///< null if nothing is known
  const ValueSpec* declared = nullptr;
  uint32_t producer = kNotFound;  ///< the position of its node
  State state = kLater;
  bool is_repeat = false;  ///< an earlier value has its name
};

class Scope {
 public:
  /// `outer` is null if nothing outside can be seen.
  Scope(const Graph& graph, Scope* outer) : outer_(outer) {
    const size_t count = graph.inputs().size() + graph.constants().size() + graph.nodes().size();
    values_.Reserve(count);
  }

  /// Valid until the next `Add`.
  ScopedValue& Add(std::string_view name, uint32_t producer) {
    const bool is_new = values_.AddIsNew({name, nullptr, nullptr, producer});
    ScopedValue& added = values_[values_.size() - 1];
    added.is_repeat = !is_new && !name.empty();
    return added;
  }

  ScopedValue* FindHere(std::string_view name) {
    return name.empty() ? nullptr : values_.Find(name);
  }

  /// The value that `name` means now. Failing that, one that is defined too late; or null.
  ScopedValue* Find(std::string_view name) {
    ScopedValue* late = nullptr;
    for (Scope* scope = this; scope != nullptr; scope = scope->outer_) {
      ScopedValue* value = scope->FindHere(name);
      if (value != nullptr && value->state != ScopedValue::kLater) return value;
      if (late == nullptr) late = value;
    }
    return late;
  }

  /// `Find`, before the value at `position` is defined. Most nodes read what was made just before.
  ScopedValue* FindBefore(std::string_view name, size_t position) {
    for (size_t back = 1; back <= position && back <= 2; ++back) {
      ScopedValue& value = values_[position - back];
      if (value.name == name && !value.is_repeat && !name.empty()) return &value;
    }
    return Find(name);
  }

  bool IsVisibleOutside(std::string_view name) {
    const ScopedValue* value = outer_ != nullptr ? outer_->Find(name) : nullptr;
    return value != nullptr && value->state == ScopedValue::kReady;
  }

  /// Owns a spec for as long as the scope lives.
  const ValueSpec* Keep(ValueSpec&& spec) { return &specs_.emplace_back(std::move(spec)); }

  /// Looks only at the values just before `position`, so that it stays cheap in a large graph.
  std::string Suggest(std::string_view name, size_t position) const {
    constexpr size_t kWindow = 1000;
    Suggestion suggestion(name);
    for (size_t back = 1; back <= position && back <= kWindow; ++back) {
      suggestion.Consider(values_[position - back].name);
    }
    return suggestion.Help();
  }

  /// Inputs, constants, then the outputs of each node in turn.
  KeyedList<ScopedValue>& values() { return values_; }

 private:
  Scope* outer_;
  KeyedList<ScopedValue> values_;

  StableList<ValueSpec> specs_;
};

}  // namespace opvet::detail
