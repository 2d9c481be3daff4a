#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/attrs/attr_writer.hpp"
#include "opvet/attrs/attribute_map.hpp"
#include "opvet/attrs/presence_rules.hpp"
#include "opvet/attrs/typed_attr_checker.hpp"
#include "opvet/core/boxed.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/core/result.hpp"

namespace opvet {

class OpAttrChecker;

namespace detail {
const AttrTable& TableOf(const OpAttrChecker& checker);
AttrTable& TableOf(OpAttrChecker* checker);
}  // namespace detail

/// Declares an op's attributes, and checks any map of them that has an `AttrSource`. Once declared,
/// it may check from many threads at once. A copy can be narrowed without changing the original;
/// one that was moved from may only be assigned to or destroyed.
class OpAttrChecker {
 public:
  /// Errors name `op`.
  explicit OpAttrChecker(std::string_view op = {});

  OPVET_COLD OpAttrChecker(const OpAttrChecker& other);
  OPVET_COLD OpAttrChecker(OpAttrChecker&& other) noexcept;
  OPVET_COLD OpAttrChecker& operator=(const OpAttrChecker& other);
  OPVET_COLD OpAttrChecker& operator=(OpAttrChecker&& other) noexcept;
  OPVET_COLD ~OpAttrChecker();

  /// Declares an attribute. `T` is a number, a string, `DType`, `Scalar`, a type of the host's own,
  /// or a vector or a `std::array` of any of these.
  template <typename T>
  OPVET_NOINLINE TypedAttrChecker<T>& AddAttrChecker(std::string_view name,
                                                     std::string_view doc = {}) {
    const uint32_t attr =
        table_->Declare(name, doc, detail::kAttrType<T>, detail::ConvertToValue<T>);
    table_->AddName(name, attr);
    if constexpr (detail::kAttrType<T>.kind == AttrKind::kDType)
      table_->decode = detail::DecodeAttr;
    return Chain<T>(attr);
  }

  /// Continues the chain of an attribute that was declared as `T`, to narrow it.
  template <typename T>
  TypedAttrChecker<T>& GetAttrChecker(std::string_view name) {
    const uint32_t attr = table_->FindAttr(name);
    if (attr != detail::kNotFound && table_->attrs[attr].type == detail::kAttrType<T>) {
      return Chain<T>(attr);
    }
    table_->Mistake(name, attr == detail::kNotFound ? "is narrowed, but is not declared"
                                                    : "is narrowed as a type other than its own");
    return Chain<T>(table_->Declare(name, {}, detail::kAttrType<T>, detail::ConvertToValue<T>));
  }

  /// A condition on several attributes. It runs only if those in `names` passed, or may be absent.
  OpAttrChecker& AddRule(detail::NameList names, detail::Callable<Report(const AttrValues&)> rule);

  /// At most one of these may be given.
  OpAttrChecker& MutuallyExclusive(const detail::NameList& names);

  /// All of these are given, or none.
  OpAttrChecker& AllOrNone(const detail::NameList& names);

  /// Giving this former attribute is an error, with this help.
  OpAttrChecker& Removed(std::string_view name, std::string_view help);

  /// Undeclared attributes pass: all of them, or those whose names start with `prefix`.
  OpAttrChecker& AllowUnknown() {
    table_->allows_unknown = true;
    return *this;
  }

  /// Lets those with this prefix pass, in silence.
  OpAttrChecker& AllowUnknownPrefix(std::string_view prefix) {
    table_->unknown_prefixes.emplace_back(prefix);
    return *this;
  }

  /// Any attribute may be given as text, such as "(3, 3)", "True" or "1e-5". "None" is unset.
  OpAttrChecker& AllowText() {
    table_->AllowText();
    table_->decode = detail::DecodeAttr;
    return *this;
  }

  /// Whether it has this attribute, for code that several versions of an op share.
  bool Declares(std::string_view name) const { return table_->FindAttr(name) != detail::kNotFound; }

  /// Turns off conversion between kinds: 2 is no longer a float, nor 1 a bool.
  OpAttrChecker& Strict() {
    table_->conversion = detail::Conversion::kStrict;
    return *this;
  }

  /// Marks the attributes declared so far as the explicit ones. Without a mark, all are.
  void RecordExplicitCheckerNum() { table_->explicit_count = table_->attrs.size(); }

  /// The mistakes in what was declared. Any of them also fails every check.
  Report ValidateDefinition() const {
    return table_->is_valid() ? Report() : table_->DefinitionErrors();
  }

  /// Reports every fault of `attrs`, and only reads them.
  template <typename Host = AttributeMap>
  Report Validate(const Host& attrs, AttrCheckOptions options = {}) const {
    if (!table_->rules.empty()) return RunPass(attrs, options, /*tries_scan=*/true);
    // With no rule to read the values, only those that a checker has yet to see are kept.
    detail::RawStorage<detail::GivenAttr, 64> storage;
    auto* given = reinterpret_cast<detail::GivenAttr*>(&storage);
    const auto scan = detail::AttrScan::Run(*table_, attrs, given, /*keeps_all=*/false);
    if (OPVET_UNLIKELY(!scan.is_complete)) return RunPass(attrs, options, /*tries_scan=*/false);
    return scan.pending == 0 ? Report()
                             : table_->CheckValues(scan.pending, given, options.explicit_only);
  }

  /// `Validate`, then fills in defaults, stores values as their declared types and renames aliases.
  /// On failure it changes nothing.
  template <typename Host>
  Report Normalize(Host* attrs, AttrCheckOptions options = {}) const {
    if (attrs == nullptr) {
      return Fail(code::kBadArgument, "attrs", "is null").WithOp(op());
    }
    detail::AttrPass pass(*table_, options);
    Report report = pass.Run(*attrs);
    if (!report.ok()) return report;
    detail::AttrWriter<Host> writer;
    for (uint32_t attr = 0; attr < pass.count(); ++attr) {
      writer.Normalize(pass, attr, !options.only_check_exist_value);
    }
    if (report.Merge(writer.TakeErrors()).WithOp(op()).ok()) writer.Commit(attrs);
    return report;
  }

  /// `Normalize`, throwing `Error`.
  template <typename Host>
#if OPVET_HAS_EXCEPTIONS
  void Check(Host* attrs, bool explicit_only = false, bool only_check_exist_value = false) const {
    Normalize(attrs, {explicit_only, only_check_exist_value}).OrThrow();
  }
#else
  void Check(Host* attrs, bool explicit_only = false,
             bool only_check_exist_value = false) const = delete;
#endif

  /// The defaults, in a new map of the host's kind; none if the definition has a mistake.
  template <typename Map = AttributeMap>
  Map GetDefaultAttrsMap(bool explicit_only = false) const {
    Map map;
    const size_t count = detail::AttrPass(*table_, {explicit_only}).count();
    for (size_t attr = 0; attr < count && table_->is_valid(); ++attr) {
      const detail::AttrDecl& decl = table_->attrs[attr];
      if (decl.has_default()) {
        AttrSource<Map>::Set(&map, decl.name,
                             detail::ForHost<Map>(*table_, decl, decl.default_value));
      }
    }
    return map;
  }

  /// Takes a snapshot of the defaults, with any of `extra` that they lack, for `GetDefaultAttrMap`.
  void InitDefaultAttributeMap(const AttributeMap* extra = nullptr);

  /// Empty until `InitDefaultAttributeMap` is called.
  const AttributeMap& GetDefaultAttrMap() const { return defaults_; }

  /// Validates `attrs`, and gives one of them as a `T`: its value, else its default.
  template <typename T, typename Host = AttributeMap>
  Result<T> Get(const Host& attrs, std::string_view name) const {
    detail::AttrPass pass(*table_, {false, true});
    OPVET_RETURN_IF_ERROR(pass.Run(attrs));
    const AttrView value = pass.Has(name) ? pass.View(name) : defaults_.View(name);
    OPVET_RETURN_IF_ERROR(CheckReadable(name, value, detail::kAttrType<T>,
                                        detail::BorrowsText<T>() && pass.OwnsValues()));
    return T(detail::Convert<T>(value));
  }
  template <typename T, typename Host = AttributeMap>
  Result<T> Get(const Host&& attrs, std::string_view name) const {
    detail::RequireOwning<T>();
    return Get<T>(attrs, name);
  }

  const std::string& op() const { return table_->op; }

  /// What was declared, in order.
  std::vector<AttrInfo> attributes() const;

 private:
  friend const detail::AttrTable& detail::TableOf(const OpAttrChecker& checker);
  friend detail::AttrTable& detail::TableOf(OpAttrChecker* checker);

  // Out of line, so that the fast path of `Validate` does not pay for the frame of an `AttrPass`.
  template <typename Host>
  OPVET_NOINLINE Report RunPass(const Host& attrs, AttrCheckOptions options,
                                bool tries_scan) const {
    detail::AttrPass pass(*table_, options);
    return tries_scan ? pass.Run(attrs) : pass.RunGeneral(attrs);
  }

  Report CheckReadable(std::string_view name, const AttrView& value, const AttrType& type,
                       bool would_dangle) const;

  template <typename T>
  TypedAttrChecker<T>& Chain(uint32_t attr) {
    chains_.push_back(detail::ShareErased<TypedAttrChecker<T>>(detail::AttrHandle{&*table_, attr}));
    return *static_cast<TypedAttrChecker<T>*>(chains_.back().get());
  }

  // Both on the heap, so that a chain outlives later declarations and a move of the checker.
  detail::Boxed<detail::AttrTable> table_;
  detail::HeapVector<std::shared_ptr<void>> chains_;
  AttributeMap defaults_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/attrs/op_attr_checker.ipp"
#endif
