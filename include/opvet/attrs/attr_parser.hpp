#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/attrs/op_attr_checker.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/core/result.hpp"

namespace opvet {

/// An `OpAttrChecker` that also reads the attributes into the fields of a struct.
template <typename Struct>
class AttrParser : public OpAttrChecker {
 public:
  using OpAttrChecker::OpAttrChecker;

  /// Declares an attribute of the field's type. If it has no value, the field keeps its own.
  template <typename T, typename Owner>
  TypedAttrChecker<T>& AddField(std::string_view name, T Owner::* field,
                                std::string_view doc = {}) {
    return Add<T>(name, field, doc);
  }

  /// An optional field makes an optional attribute.
  template <typename T, typename Owner>
  TypedAttrChecker<T>& AddField(std::string_view name, std::optional<T> Owner::* field,
                                std::string_view doc = {}) {
    return Add<T>(name, field, doc).Optional();
  }

  /// Validates `attrs`, and gives their values. A field cannot hold a tensor's later value, so a
  /// tensor or a placeholder for one is an error.
  template <typename Host = AttributeMap>
  Result<Struct> Parse(const Host& attrs) const {
    detail::AttrPass pass(detail::TableOf(*this));
    Report report = pass.Run(attrs);
    if (!report.ok()) return report;
    Struct parsed{};
    for (const Field& field : fields_) {
      const AttrView value = pass.ViewAt(field.attr);
      if (pass.IsDeferredAt(field.attr)) {
        report.Merge(detail::WrongType(*pass.Spelling(field.attr), value,
                                       pass.table().attrs[field.attr].type)
                         .WithRole("attribute"));
      } else if (value.kind() != AttrKind::kUnset) {
        field.assign(parsed, value);
      }
    }
    return {std::move(parsed), std::move(report).WithOp(op())};
  }

 private:
  struct Field {
    uint32_t attr;
    detail::Callable<void(Struct&, const AttrView&)> assign;
  };

  template <typename T, typename Member>
  TypedAttrChecker<T>& Add(std::string_view name, Member field, std::string_view doc) {
    detail::RequireOwning<T>();
    fields_.push_back({static_cast<uint32_t>(detail::TableOf(*this).attrs.size()),
                       [field](Struct& parsed, const AttrView& value) {
                         parsed.*field = detail::Convert<T>(value);
                       }});
    return AddAttrChecker<T>(name, doc);
  }

  detail::HeapVector<Field> fields_;
};

}  // namespace opvet
