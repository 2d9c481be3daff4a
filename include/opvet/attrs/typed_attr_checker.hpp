#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/attrs/attr_codec.hpp"
#include "opvet/attrs/attr_table.hpp"
#include "opvet/attrs/catching.hpp"
#include "opvet/attrs/constraint.hpp"
#include "opvet/attrs/tensor_attr.hpp"
#include "opvet/checkers.hpp"

namespace opvet {
namespace detail {

struct AttrHandle {
  AttrTable* table;
  uint32_t index;
};

/// Whether some value of type `From` can be the default of a `To`.
constexpr bool MayBeDefault(const AttrType& from, const AttrType& to) {
  if (from.is_list != to.is_list) return false;
  if (from.kind == to.kind) return true;
  if (!IsNumberKind(from.kind) || !IsNumberKind(to.kind)) return false;
  if (to.kind == AttrKind::kScalar || from.kind == AttrKind::kScalar) return true;
  return IsIntegerKind(from.kind) || (IsRealKind(from.kind) && IsRealKind(to.kind));
}

/// One element of a list attribute, or the whole of any other.
template <typename T, bool kIsList = kAttrType<T>.is_list>
struct AttrElement {
  using type = T;
};
template <typename T>
struct AttrElement<T, true> {
  using type = ElementOf<T>;
};

}  // namespace detail

/// Declares what must hold of one attribute of type `T`. Calls chain, and the checks run in their
/// order up to the first that fails. It stays valid as long as its op's checker.
// Its calls are out of line, as they run once and a framework makes thousands.
template <typename T>
class TypedAttrChecker {
  using Element = typename detail::AttrElement<T>::type;

 public:
  /// Only an `OpAttrChecker` can make one.
  explicit TypedAttrChecker(detail::AttrHandle attr) : table_(attr.table), attr_(attr.index) {}

  /// The value of an absent attribute. With neither a default nor `Optional`, it is required.
  template <typename Value = T>
  OPVET_NOINLINE TypedAttrChecker& SetDefault(const Value& value) {
    if constexpr (!kType.name.empty() && !std::is_same_v<Value, T>) {
      return SetDefault<T>(value);
    } else if constexpr (detail::IsUnscopedEnum<Value>() && detail::IsNumberKind(kType.kind)) {
      return SetDefault(detail::ToUnderlying(value));
    } else {
      static_assert(
          detail::MayBeDefault(detail::kAttrType<Value>, kType),
          "opvet: this default is not of the attribute's kind; pass a value of the declared type");
      table_->SetDefault(attr_, AttrView(value));
      return *this;
    }
  }

  /// May be absent, and then has no value.
  TypedAttrChecker& Optional() {
    table_->SetOptional(attr_);
    return *this;
  }

  /// The whole value passes `checker`.
  template <typename C>
  OPVET_NOINLINE TypedAttrChecker& Must([[maybe_unused]] C checker) {
    if constexpr (detail::RequireChecker<C>()) {
      CheckerTree tree = detail::TreeOf(checker);
      table_->AddConstraint(attr_, detail::ShareErased<C>(std::move(checker)),
                            detail::ApplyChecker<T, C>, std::move(tree));
    }
    return *this;
  }

  /// On a list, these hold of each element, and a bound may be a list with one for each.
  template <typename Bound = T>
  TypedAttrChecker& GreaterThan(const Bound& bound) {
    return Relate<detail::Relation::kGreater>(bound);
  }
  template <typename Bound = T>
  TypedAttrChecker& AtLeast(const Bound& bound) {
    return Relate<detail::Relation::kAtLeast>(bound);
  }

  /// Paddle's name for `AtLeast`.
  template <typename Bound = T>
  TypedAttrChecker& EqualGreaterThan(const Bound& bound) {
    return AtLeast(bound);
  }
  template <typename Bound = T>
  TypedAttrChecker& LessThan(const Bound& bound) {
    return Relate<detail::Relation::kLess>(bound);
  }
  template <typename Bound = T>
  TypedAttrChecker& AtMost(const Bound& bound) {
    return Relate<detail::Relation::kAtMost>(bound);
  }

  /// low <= value <= high
  template <typename Low, typename High>
  TypedAttrChecker& Between(Low low, High high) {
    return MustEach(opvet::Between(low, high));
  }

  /// The value, or each element of a list, is one of `choices`, which are copied.
  template <typename Choice, size_t kCount>
  OPVET_NOINLINE TypedAttrChecker& InEnum(const Choice (&choices)[kCount]) {
    return MustEach(detail::EnumChecker(detail::StoreElements(choices)));
  }
  template <typename Range, detail::Requires<!std::is_array_v<Range>> = 0>
  TypedAttrChecker& InEnum(const Range& choices) {
    return MustEach(opvet::InEnum(choices));
  }

  /// An enum or a dtype may be given by these names: `{{"SAME", Pad::kSame}, ...}`, or a container
  /// of such pairs. An enum must be one of those listed, and may be given as its integer too.
  template <typename Pairs = std::initializer_list<std::pair<std::string_view, Element>>>
  OPVET_NOINLINE TypedAttrChecker& EnumNames(const Pairs& names) {
    return DeclareEnum(names, [this](std::string_view name, const AttrValue& value) {
      table_->AddEnumName(attr_, name, value);
    });
  }

  /// A dtype or an enum may be given as the host's numbers: `{{5, DType::kFloat32}, ...}`, or a
  /// container of such pairs. An enum must be one of those listed; these replace its own integers.
  template <typename Pairs = std::initializer_list<std::pair<int64_t, Element>>>
  OPVET_NOINLINE TypedAttrChecker& EnumCodes(const Pairs& codes) {
    return DeclareEnum(codes, [this](auto code, const AttrValue& value) {
      table_->AddEnumCode(attr_, static_cast<int64_t>(code), value);
    });
  }

  /// One value stands for a list of `count` copies of it.
  TypedAttrChecker& AllowSingle(detail::Integer count) {
    static_assert(kType.is_list, "opvet: AllowSingle is for an attribute that is a list");
    table_->AllowSingle(attr_, count);
    table_->decode = detail::DecodeAttr;
    return *this;
  }

  /// `function(value)` returns a bool, a `Report`, or nothing; what it throws passes through,
  /// unless it is wrapped in `Catching`. It runs on the default at once. `description` completes
  /// "expected ...".
  template <typename F>
  TypedAttrChecker& AddCustomChecker(F function, std::string_view description = kCustomWords) {
    if constexpr (detail::kIsChecker<F> || std::is_same_v<F, bool>) {
      return Must(std::move(function));
    } else if constexpr (detail::RequireConstCall<F>()) {
      AddCallback(std::move(function), description, detail::Callback<T, F>::Apply);
    }
    return *this;
  }
  template <typename F>
  TypedAttrChecker& AddCustomChecker(detail::CatchingFunction<F> catching,
                                     std::string_view description = kCustomWords) {
    if constexpr (detail::RequireConstCall<F>()) {
      AddCallback(std::move(catching.function), description, detail::ApplyCatching<T, F>);
    }
    return *this;
  }

  /// Another name for the attribute; `Normalize` renames it.
  TypedAttrChecker& Alias(std::string_view name) {
    decl().aliases.emplace_back(name);
    table_->AddName(name, attr_);
    return *this;
  }

  /// Giving it is a warning, with this help.
  TypedAttrChecker& Deprecated(std::string_view help) {
    table_->Deprecate(attr_, help);
    return *this;
  }

  /// A tensor, or a list of one-element tensors, may stand in for the value. Its dtype and shape
  /// are checked; the value's checks, and the rules that name it, are skipped.
  TypedAttrChecker& SupportTensor() {
    decl().check_misfit = detail::CheckStandIns;
    return Flag(&AttrInfo::support_tensor);
  }

  /// Flags that only show in `attributes()`.
  TypedAttrChecker& AsExtra() { return Flag(&AttrInfo::extra); }
  TypedAttrChecker& AsQuant() { return Flag(&AttrInfo::quant); }

 private:
  static constexpr AttrType kType = detail::kAttrType<T>;
  static constexpr std::string_view kCustomWords = "a value that its custom checker accepts";

  detail::AttrDecl& decl() const { return table_->attrs[attr_]; }

  TypedAttrChecker& Flag(bool AttrInfo::* flag) {
    decl().*flag = true;
    return *this;
  }

  template <typename F>
  void AddCallback(F function, std::string_view description, detail::Constraint::Apply apply) {
    using Callback = detail::Callback<T, F>;
    table_->AddConstraint(
        attr_,
        detail::ShareErased<Callback>(Callback{std::move(function), std::string(description)}),
        apply, {CheckerTree::kOpaque, description});
  }

  /// Calls `add(key, value)` for each pair, and restricts an enum to those values.
  template <typename Pairs, typename Add>
  TypedAttrChecker& DeclareEnum([[maybe_unused]] const Pairs& pairs, [[maybe_unused]] Add add) {
    static_assert(std::is_enum_v<Element>,
                  "opvet: EnumNames and EnumCodes are for an attribute that is an enum or a DType");
    if constexpr (std::is_enum_v<Element>) {
      table_->decode = detail::DecodeAttr;
      decl().enums.underlying = [](const AttrView& value) {
        return static_cast<int64_t>(detail::Convert<Element>(value));
      };
      std::vector<Element> values;
      for (const auto& [key, value] : pairs) {
        add(key, AttrValue(Element{value}));
        bool is_new = true;
        for (const Element earlier : values) is_new = is_new && earlier != value;
        if (is_new) values.push_back(value);
      }
      if (values.empty()) table_->Mistake(decl().name, "has an empty list of enumerators");
      if constexpr (!std::is_same_v<Element, DType>) InEnum(values);
    }
    return *this;
  }

  template <typename C>
  TypedAttrChecker& MustEach(C checker) {
    if constexpr (kType.is_list) {
      return Must(Each(std::move(checker)));
    } else {
      return Must(std::move(checker));
    }
  }

  template <detail::Relation kRelation, typename Bound>
  TypedAttrChecker& Relate(const Bound& bound) {
    if constexpr (kType.is_list && detail::kIsRange<Bound>) {
      return Must(
          detail::ElementwiseChecker<kRelation, detail::Stored<Bound>>(detail::Store(bound)));
    } else {
      return MustEach(detail::MakeBound<kRelation>(bound));
    }
  }

  detail::AttrTable* table_;
  uint32_t attr_;
};

}  // namespace opvet
