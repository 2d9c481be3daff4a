// Reads JSON with a known schema. A missing or mistyped field is reported once, with its path, and
// then reads as empty, so callers need no checks of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/codes.hpp"
#include "opvet/core/result.hpp"

namespace opvet::detail::pt2 {

/// State shared by all fields while one program is read.
struct ReadState {
  /// One component of a JSON path. Paths are formatted only for errors.
  struct Step {
    const Step* parent;
    std::string_view key;  ///< null for an item of a list
    uint32_t index;
    bool is_reported;
  };

  std::deque<Step> steps;
  Report malformed;       ///< errors that prevent building the program
  Report faults;          ///< errors that do not
  int64_t release = 0;    ///< of the PyTorch that wrote it
  bool is_newer = false;  ///< a newer schema, which may have unknown union members
};

class Field {
 public:
  using Json = nlohmann::json;
  using Member = std::pair<std::string_view, Field>;

  /// The root of a document, whose paths start with `name`.
  Field(ReadState* state, const Json& root, std::string_view name)
      : state_(state),
        value_(&root),
        step_(&state->steps.emplace_back(ReadState::Step{nullptr, name, 0, false})) {}

  ReadState& state() const { return *state_; }
  bool is_absent() const { return value_ == nullptr; }
  bool is_null() const { return is_absent() || value_->is_null(); }

  /// A copy whose errors, and those of its children, have `name` as their subject.
  Field Of(std::string_view role, std::string_view name) const {
    Field field = *this;
    field.role_ = role;
    field.owner_ = name;
    return field;
  }

  Field operator[](std::string_view key) const {
    if (!Is(&Json::is_object, "an object")) return Child(nullptr, key, 0, true);
    const auto found = value_->find(key);
    return Child(found == value_->end() ? nullptr : &*found, key);
  }

  std::vector<Field> Items() const {
    std::vector<Field> items;
    if (!Is(&Json::is_array, "a list")) return items;
    items.reserve(value_->size());
    for (const Json& item : *value_) items.push_back(Child(&item, {}, items.size()));
    return items;
  }

  std::vector<Member> Members() const {
    std::vector<Member> members;
    if (!Is(&Json::is_object, "an object")) return members;
    for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
      members.emplace_back(key, Child(&value, key));
    }
    return members;
  }

  /// The key and value of a union, which is serialized as an object with one member.
  Member Choice() const {
    if (!is_absent() && value_->is_object() && value_->size() == 1) return Members()[0];
    Reject("an object with one key");
    return {"", Child(nullptr, "", 0, true)};
  }

  std::string_view String() const {
    return Is(&Json::is_string, "a string") ? value_->get_ref<const std::string&>()
                                            : std::string_view("");
  }

  std::string_view Name() const {
    const std::string_view name = String();
    if (name.empty()) Reject("a name");
    return name;
  }

  bool Boolean() const { return Is(&Json::is_boolean, "true or false") && value_->get<bool>(); }

  std::optional<int64_t> Integer() const {
    if (!Is(&Json::is_number_integer, "an integer")) return std::nullopt;
    if (!value_->is_number_unsigned() || InRange<int64_t>(value_->get<uint64_t>())) {
      return value_->get<int64_t>();
    }
    Reject("an integer below 2^63");
    return std::nullopt;
  }

  /// Null unless `test` accepts the value.
  const Json* Value(bool (*test)(const Json&), std::string_view expected) const {
    if (!is_absent() && test(*value_)) return value_;
    Reject(expected);
    return nullptr;
  }

  /// Reports that the field is missing, or is not of the `expected` form.
  OPVET_COLD void Reject(std::string_view expected) const {
    state_->malformed.Merge(Explain(is_absent() ? code::kMissingKey : code::kWrongType, expected));
  }

  /// Reports a value of the right type that is invalid. The program can still be built.
  OPVET_COLD void Refuse(std::string_view code, std::string_view expected) const {
    state_->faults.Merge(Explain(code, expected));
  }

  /// Reports a union's key that is not known, unless a newer schema may have added it.
  OPVET_COLD void RejectChoice(std::string_view expected) const {
    if (state_->is_newer || std::exchange(step_->is_reported, true)) return;
    state_->malformed.Merge(
        Fail(code::kUnknownKey, Path(), "is not {}", {expected}).WithRole("field"));
  }

 private:
  Field Child(const Json* value, std::string_view key, size_t index = 0,
              bool is_reported = false) const {
    Field child = *this;
    child.value_ = value;
    child.step_ = &state_->steps.emplace_back(
        ReadState::Step{step_, key, static_cast<uint32_t>(index), is_reported});
    return child;
  }

  bool Is(bool (Json::*test)() const noexcept, std::string_view expected) const {
    if (OPVET_LIKELY(!is_absent() && (value_->*test)())) return true;
    Reject(expected);
    return false;
  }

  /// "graph_module.graph.nodes[3].target". A long path is cut at the front, which says less.
  std::string Path() const {
    std::string path;
    for (const ReadState::Step* step = step_; step != nullptr; step = step->parent) {
      const std::string part = step->key.data() == nullptr
                                   ? Indexed("", step->index)
                                   : '.' + Shorten(step->key, kMaxValueBytes);
      if (path.size() + part.size() > kMaxNameBytes - 3) return "..." + path;
      if (part != ".") path.insert(0, part);
    }
    return path.empty() ? "model" : path.substr(1);
  }

  std::string Describe() const {
    if (is_absent()) return "missing";
    if (value_->is_string()) return Quote(value_->get_ref<const std::string&>());
    if (value_->is_array()) return "a list of " + Count(value_->size(), "item");
    return value_->is_object() ? "an object with " + Count(value_->size(), "key") : value_->dump();
  }

  Report Explain(std::string_view code, std::string_view expected) const {
    if (std::exchange(step_->is_reported, true)) return {};
    if (owner_.empty()) return Expected(code, Path(), Describe(), expected).WithRole("field");
    return Mismatch(code, owner_,
                    is_absent() ? "lacks `{2}`, expected {1}" : "has {0} at `{2}`, expected {1}",
                    {Describe(), expected, Path()})
        .WithRole(role_);
  }

  ReadState* state_;
  const Json* value_;
  ReadState::Step* step_;
  std::string_view role_;
  std::string_view owner_;
};

}  // namespace opvet::detail::pt2
