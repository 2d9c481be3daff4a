// Reads JSON with a known schema. A missing or mistyped field is reported once, with its path, and
// then reads as empty, so callers need no checks of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/adapters/json/codes.hpp"
#include "opvet/adapters/torch_export/document.hpp"
#include "opvet/core/result.hpp"
#include "opvet/core/scalar.hpp"

namespace opvet::detail::pt2 {

/// State shared by all fields while one program is read.
struct ReadState {
  Report malformed;       ///< errors that prevent building the program
  Report faults;          ///< errors that do not
  int64_t release = 0;    ///< of the PyTorch that wrote it
  bool is_newer = false;  ///< a newer schema, which may have unknown union members
  std::set<std::tuple<const Document*, Document::Index, std::string_view>> reported;
  std::set<std::string_view> unknown_devices;
};

/// A document, and the name that its paths start with.
struct Source {
  ReadState& state;
  const Document& document;
  std::string_view name;
};

class Field {
 public:
  using Member = std::pair<std::string_view, Field>;

  /// The root.
  explicit Field(const Source* source) : source_(source) {}

  ReadState& state() const { return source_->state; }
  bool is_absent() const { return presence_ != kPresent; }
  bool is_null() const { return is_absent() || Has(Document::kNull); }
  bool is_string() const { return Has(Document::kString); }

  /// A copy whose errors, and those of its children, have `name` as their subject.
  Field Of(const char* role, std::string_view name) const {
    Field field = *this;
    field.role_ = role;
    field.owner_ = name;
    return field;
  }

  Field operator[](std::string_view key) const {
    if (!Is(Document::kObject, "an object")) return Absent(kExcused);
    const Document::Index end = json().next(index_);
    for (Document::Index member = index_ + 1; member < end; member = json().next(member)) {
      if (json().key(member) == key) return At(member);
    }
    return Absent(kMissing, key);
  }

  /// The items of a list, or the members of an object, for a range-based `for`.
  template <typename Child>
  class Children;
  inline Children<Field> Items() const;
  inline Children<Member> Members() const;

  /// Another value of the document, by the `index()` that its field had.
  Document::Index index() const { return index_; }
  Field At(Document::Index index) const {
    Field other = *this;
    other.index_ = index;
    other.presence_ = kPresent;
    other.missing_key_ = {};
    return other;
  }

  /// The key and value of a union, which is serialized as an object with one member.
  Member Choice() const {
    if (Has(Document::kObject) && size() == 1) {
      return {json().key(index_ + 1), At(index_ + 1)};
    }
    Reject("an object with one key");
    return {"", Absent(kExcused)};
  }

  std::string_view String() const {
    return Is(Document::kString, "a string") ? json().string(index_) : std::string_view("");
  }

  std::string_view Name() const {
    const std::string_view name = String();
    if (name.empty()) Reject("a name");
    return name;
  }

  bool Boolean() const { return Is(Document::kBool, "true or false") && json().boolean(index_); }

  /// Empty if it is no number, which is no error.
  std::optional<Scalar> AsNumber() const {
    const bool is_number = Has(Document::kSmallInteger) || Has(Document::kOtherNumber);
    return is_number ? std::optional(json().number(index_)) : std::nullopt;
  }

  std::optional<int64_t> Integer() const {
    const std::optional<Scalar> number = AsNumber();
    const bool is_integer = number && number->kind() == Scalar::Kind::kInteger;
    const std::optional<int64_t> integer = is_integer ? number->To<int64_t>() : std::nullopt;
    if (!integer) Reject(is_integer ? "an integer below 2^63" : "an integer");
    return integer;
  }

  /// An integer of any size. One that overflows 64 bits is parsed as a float.
  std::optional<Scalar> WideInteger(std::string_view expected) const {
    constexpr double kLimit = 0x1p63;
    const std::optional<Scalar> number = AsNumber();
    if (number && (number->kind() == Scalar::Kind::kInteger || number->real() >= kLimit ||
                   number->real() <= -kLimit)) {
      return number;
    }
    Reject(expected);
    return std::nullopt;
  }

  /// Reports that the field is missing, or is not of the `expected` form.
  OPVET_COLD void Reject(std::string_view expected) const {
    Explain(is_absent() ? code::kMissingKey : code::kWrongType, expected, &state().malformed);
  }

  /// Reports a value of the right type that is invalid. The program can still be built.
  OPVET_COLD void Refuse(std::string_view code, std::string_view expected) const {
    Explain(code, expected, &state().faults);
  }

  /// Reports a union's key that is not known, unless a newer schema may have added it.
  OPVET_COLD void RejectChoice(std::string_view expected) const {
    if (state().is_newer || !IsFirstError()) return;
    state().malformed.Merge(
        Fail(code::kUnknownKey, PathFor(state().malformed), "is not {}", {expected})
            .WithRole("field"));
  }

 private:
  /// An absent field has the index of its object. It is excused if that had an error of its own.
  enum Presence : uint8_t { kPresent, kMissing, kExcused };

  const Document& json() const { return source_->document; }
  bool Has(Document::Kind kind) const { return !is_absent() && json().kind(index_) == kind; }

  Field Absent(Presence presence, std::string_view key = {}) const {
    Field child = *this;
    child.presence_ = presence;
    child.missing_key_ = key;
    return child;
  }

  /// Of a list or an object. It takes linear time.
  size_t size() const {
    size_t count = 0;
    for (auto child = index_ + 1; child < json().next(index_); child = json().next(child)) ++count;
    return count;
  }

  bool Is(Document::Kind kind, std::string_view expected) const {
    if (OPVET_LIKELY(Has(kind))) return true;
    Reject(expected);
    return false;
  }

  bool IsFirstError() const {
    return presence_ != kExcused && state().reported.emplace(&json(), index_, missing_key_).second;
  }

  /// "graph_module.graph.nodes[3].target". A long path is cut at the front, which says less.
  std::string Path() const {
    std::vector<std::string> parts;
    for (Document::Index parent = 0, child = 1; parent != index_; parent = child++) {
      size_t position = 0;
      for (; json().next(child) <= index_; child = json().next(child)) ++position;
      parts.push_back(json().kind(parent) == Document::kList
                          ? Indexed("", position)
                          : '.' + Shorten(json().key(child), kMaxValueBytes));
    }
    std::string path = is_absent() ? '.' + std::string(missing_key_) : "";
    for (; !parts.empty(); parts.pop_back()) {
      if (path.size() + parts.back().size() > kMaxNameBytes - 3) return "..." + path;
      path.insert(0, parts.back());
    }
    if (!source_->name.empty()) return std::string(source_->name) + path;
    return path.empty() ? "model" : path.substr(1);
  }

  std::string Describe() const {
    if (is_absent()) return "missing";
    if (is_string()) return Quote(json().string(index_));
    if (Has(Document::kList)) return "a list of " + Count(size(), "item");
    if (Has(Document::kObject)) return "an object with " + Count(size(), "key");
    if (Has(Document::kBool)) return Boolean() ? "true" : "false";
    return is_null() ? "null" : AsNumber()->ToString();
  }

  /// A path takes linear time to find, so an error that will only be counted gets none.
  std::string PathFor(const Report& report) const {
    return ReportEditor::IsFull(report) ? "" : Path();
  }

  void Explain(std::string_view code, std::string_view expected, Report* report) const {
    if (!IsFirstError()) return;
    const std::string path = PathFor(*report);
    const char* pattern =
        is_absent() ? "lacks `{2}`, expected {1}" : "has {0} at `{2}`, expected {1}";
    report->Merge(
        owner_.empty()
            ? Expected(code, path, Describe(), expected).WithRole("field")
            : Mismatch(code, owner_, pattern, {Describe(), expected, path}).WithRole(role_));
  }

  const Source* source_;
  Document::Index index_ = 0;
  Presence presence_ = kPresent;
  std::string_view missing_key_;
  const char* role_ = "";
  std::string_view owner_;
};

template <typename Child>
class Field::Children {
 public:
  Children(const Field& parent, bool is_valid)
      : child_(parent.At(parent.index_ + 1)),
        end_(is_valid ? parent.json().next(parent.index_) : child_.index_) {}

  // It is its own iterator.
  Children begin() const { return *this; }
  Document::Index end() const { return end_; }
  bool operator!=(Document::Index end) const { return child_.index_ != end; }
  void operator++() { child_.index_ = child_.json().next(child_.index_); }
  Child operator*() const {
    if constexpr (std::is_same_v<Child, Member>) {
      return {child_.json().key(child_.index_), child_};
    } else {
      return child_;
    }
  }

 private:
  Field child_;
  Document::Index end_;
};

inline Field::Children<Field> Field::Items() const {
  return {*this, Is(Document::kList, "a list")};
}

inline Field::Children<Field::Member> Field::Members() const {
  return {*this, Is(Document::kObject, "an object")};
}

}  // namespace opvet::detail::pt2
