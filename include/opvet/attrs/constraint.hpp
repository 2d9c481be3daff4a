// Applies a checker or a user's callback to an attribute's value, as its declared type and in
// place.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/attrs/convert.hpp"
#include "opvet/checkers.hpp"
#include "opvet/core/boxed.hpp"

namespace opvet::detail {

namespace adl_barrier {

/// A string that hands a callback the host's own `std::string`, if there is one.
struct StringAttr : std::string_view {
  explicit StringAttr(const AttrView& view) : std::string_view(view.string()), value(view) {}

  template <typename P>
  const P* original() const {
    return value.original<P>();
  }

  AttrView value;
};

}  // namespace adl_barrier

template <typename T>
decltype(auto) Present(const AttrView& value);

namespace adl_barrier {

/// A list that converts each element as it is read.
template <typename List>
class ListAttr {
 public:
  using Element = Bare<decltype(Present<ElementOf<List>>(std::declval<const AttrView&>()))>;
  using const_iterator = IndexIterator<ListAttr, Element>;

  explicit ListAttr(const AttrView& value) : value_(value) {}

  size_t size() const { return value_.size(); }
  bool empty() const { return size() == 0; }
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, size()}; }
  Element operator[](size_t index) const { return Present<ElementOf<List>>(value_[index]); }

  Element front() const { return (*this)[0]; }
  Element back() const { return (*this)[size() - 1]; }

  operator List() const { return Convert<List>(value_); }

  template <typename P>
  const P* original() const {
    return std::is_same_v<P, List> ? value_.original<P>() : nullptr;
  }

 private:
  AttrView value_;
};

}  // namespace adl_barrier

/// What a checker sees of a value that fits `T`. Nothing is allocated.
template <typename T>
decltype(auto) Present(const AttrView& value) {
  if constexpr (kAttrType<T>.is_list) {
    return ListAttr<T>(value);
  } else if constexpr (kIsString<T>) {
    return StringAttr(value);
  } else {
    return Convert<T>(value);
  }
}

/// One thing that must hold of an attribute.
struct Constraint {
  using Apply = Report (*)(const void* checker, std::string_view subject, const AttrView& value);

  std::shared_ptr<void> checker;
  Apply apply;
  CheckerTree tree;
};

template <typename T, typename C>
Report ApplyChecker(const void* checker, std::string_view subject, const AttrView& value) {
  return Validate(subject, Present<T>(value), *static_cast<const C*>(checker));
}

/// Gives `subject` to each diagnostic that has none.
inline Report WithDefaultSubject(Report report, std::string_view subject) {
  ReportEditor::ForEach(report, [subject](Diagnostic& d) {
    if (d.subject.empty()) d.subject = subject;
  });
  return report;
}

/// A callback of an attribute of type `T`, which returns a bool, a `Report`, or nothing.
template <typename T, typename F>
struct Callback {
  /// The callback's own parameter if that saves a copy or must be checked; else `T`.
  template <typename Value>
  static constexpr bool TakesOwnType() {
    if constexpr (kValid<ParameterOf, F>) {
      return kCanPassAs<ParameterOf<F>, Value> ||
             (std::is_arithmetic_v<ParameterOf<F>> && kIsNumber<Value>);
    } else {
      return false;
    }
  }

  template <typename Value>
  Report Check(std::string_view subject, const Value& value) const {
    const auto call = [&](const auto& argument) -> Report {
      using Answer = decltype(function(argument));
      if constexpr (std::is_void_v<Answer>) {
        function(argument);
        return {};
      } else if constexpr (std::is_same_v<Answer, Report>) {
        return WithDefaultSubject(function(argument), subject);
      } else {
        static_assert(std::is_same_v<Answer, bool>,
                      "opvet: a custom checker returns bool, opvet::Report or nothing");
        return function(argument) ? Report() : Refuse(subject, value);
      }
    };
    if constexpr (!TakesOwnType<Value>()) {
      return CallAs<T>(call, value);
    } else if constexpr (std::is_arithmetic_v<ParameterOf<F>> && kIsNumber<Value>) {
      const auto converted = ConvertNumber<ParameterOf<F>>(value);
      return converted ? call(*converted) : Refuse(subject, value);
    } else {
      return CallAs<ParameterOf<F>>(call, value);
    }
  }

  template <typename Value>
  Report Refuse(std::string_view subject, const Value& value) const {
    return Expected(code::kCheckFailed, subject, Show(value), description);
  }

  static Report Apply(const void* callback, std::string_view subject, const AttrView& value) {
    return static_cast<const Callback*>(callback)->Check(subject, Present<T>(value));
  }

  F function;
  std::string description;
};

/// A list of bounds, one for each element of a list of the same length.
template <Relation kRelation, typename Bounds>
struct ElementwiseChecker : Builtin<ElementwiseChecker<kRelation, Bounds>> {
  explicit ElementwiseChecker(Bounds limits) : bounds(std::move(limits)) {}

  template <typename T>
  Verdict Judge(const T& list) const {
    return ToVerdict(Explain("", list).ok());
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kElementwise, {MakeBound<kRelation>(bounds).ToTree()});
  }

  template <typename T>
  Report Explain(std::string_view subject, const T& list) const {
    if (list.size() != bounds.size()) return Validate(subject, list, SizeIs(bounds.size()));
    ElementErrors errors;
    for (size_t i = 0; i < list.size(); ++i) {
      const auto checker = MakeBound<kRelation>(bounds[i]);
      if (!checker(list[i])) {
        errors.Add([&] { return checker.Explain(Indexed(subject, i), list[i]); });
      }
    }
    return errors.Finish();
  }

  Bounds bounds;
};

}  // namespace opvet::detail
