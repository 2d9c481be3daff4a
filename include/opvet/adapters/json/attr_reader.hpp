// Reads the declaration of one attribute into a schema's table.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "opvet/adapters/json/check_reader.hpp"
#include "opvet/adapters/json/contradictions.hpp"
#include "opvet/ops/port_layout.hpp"

namespace opvet::detail {

/// A check of an attribute that a file declared.
struct LoadedCheck {
  static Report Apply(const void* held, std::string_view subject, const AttrView& value) {
    const auto& check = *static_cast<const LoadedCheck*>(held);
    const AttrValue plain = check.ToPlain(value);
    return Validate<AttrView>(subject, plain, check.checker);
  }

  static int64_t Underlying(const AttrView& value) {
    return value.kind() == AttrKind::kDType ? value.integer() : value.original<Enumerator>()->value;
  }

  AttrValue ToPlain(const AttrView& value) const {
    if (is_enum)
      return MapElements(AttrKind::kInt64, value,
                         [](const AttrView& one) { return AttrValue(Underlying(one)); });
    return type.kind >= AttrKind::kTensor ? AttrValue::Borrow(value) : PlainValue(type, value);
  }

  TreeChecker checker;
  AttrType type;
  bool is_enum;
};

class AttrReader : public CheckReader {
 public:
  void ReadAttr(const std::string& path, const Json& json, AttrTable* table) {
    const std::vector<std::string_view> keys = {
        "name",  "type",    "default",    "optional",     "must",
        "doc",   "aliases", "deprecated", "allow_single", "support_tensor",
        "names", "codes",   "host_type",  "extra",        "quant"};
    if (!ReadObject(path, json, keys)) return;
    const Json* name = Require(path, json, "name", keys);
    const Json* word = Require(path, json, "type", keys);
    const std::optional<AttrType> type =
        word != nullptr ? ReadType(Member(path, "type"), *word) : std::nullopt;
    const std::string text = name != nullptr ? ReadString(Member(path, "name"), *name) : "";
    if (!type) return;

    const uint32_t attr =
        table->Declare(text, ReadString(path, json, "doc"), *type, ConverterOf(*type));
    table->AddName(text, attr);
    if (type->kind == AttrKind::kDType) table->decode = DecodeAttr;
    const size_t errors = report.error_count();
    ReadHostType(path, json, &table->attrs[attr]);
    ReadEnums(path, json, table, attr);
    if (report.error_count() == errors) ReadChecksAndDefault(path, json, table, attr);
    ReadOptions(path, json, table, attr);
  }

 private:
  static constexpr size_t kMaxEnumerators = 4096;

  static bool IsEnumType(const AttrType& type) {
    return type.name == Enumerator::kAttrName && type.kind == AttrKind::kOpaque;
  }

  static AttrValue Spell(const AttrDecl& decl, const AttrValue& value) {
    return SpellValue(decl, PlainValue(decl, value));
  }

  using Converter = AttrValue (*)(const AttrView&);

  static Converter ConverterOf(const AttrType& type) {
    const auto choose = [&type](const auto& zero) -> Converter {
      return type.is_list ? ConvertToValue<std::vector<Bare<decltype(zero)>>>
                          : ConvertToValue<Bare<decltype(zero)>>;
    };
    if (IsEnumType(type)) return choose(Enumerator{});
    if (type.kind >= AttrKind::kTensor) return nullptr;
    return type.kind == AttrKind::kInt32 ? choose(int32_t{0}) : WithPlainType(type.kind, choose);
  }

  /// "int64", "int64[]" or "int64[2]". A number's type may have any name of its dtype.
  std::optional<AttrType> ReadType(const std::string& path, const Json& json) {
    if (!json.is_string()) {
      report.Merge(WrongJson(path, json, "the name of a type"));
      return std::nullopt;
    }
    const std::string_view text = json.get_ref<const std::string&>();
    const std::string_view element = text.substr(0, text.find('['));
    const std::optional<int64_t> length = ParseLength(text.substr(element.size()));
    Suggestion suggestion(element);
    for (const AttrTypeWord& word : kAttrTypeWords) {
      if (length && (word.name == element || word.name == ToString(FindDType(element)))) {
        AttrType type = word.type;
        type.is_list = element.size() < text.size();
        type.length = *length;
        return type;
      }
      if (word.name != element) suggestion.Consider(word.name);
    }
    report.Merge(Expected(code::kNotInEnum, path, Quote(text),
                          R"(a type, such as "int64", "float32[]" or "string")")
                     .WithHelp(element == "ints" || element == "floats" || element == "strings"
                                   ? "write a list as its elements' type with `[]`"
                                   : "")
                     .WithHelp(length ? suggestion.Help() : ""));
    return std::nullopt;
  }

  /// Of "[2]"; -1 for "" and "[]".
  static std::optional<int64_t> ParseLength(std::string_view suffix) {
    if (suffix.empty() || suffix == "[]") return -1;
    int64_t length = -1;
    const char* last = &suffix.back();
    const bool is_whole =
        *last == ']' && std::from_chars(suffix.data() + 1, last, length).ptr == last;
    return is_whole && length >= 0 && length <= PortLayout::kMaxListLength ? std::optional(length)
                                                                           : std::nullopt;
  }

  /// Null, with an error, if the attribute has the member `key` and may not.
  const Json* FindIf(bool is_allowed, const std::string& path, const Json& json,
                     std::string_view key, std::string_view owner) {
    const Json* found = Find(json, key);
    if (found == nullptr || is_allowed) return found;
    report.Merge(Fail(code::kBadDefinition, Member(path, key), "is only for {}", {owner}));
    return nullptr;
  }

  void ReadHostType(const std::string& path, const Json& json, AttrDecl* decl) {
    if (FindIf(decl->convert == nullptr, path, json, "host_type", "a tensor or an object") ==
        nullptr)
      return;
    decl->type_name = ShareErased<std::string>(ReadString(path, json, "host_type"));
    decl->type.name = *static_cast<const std::string*>(decl->type_name.get());
  }

  void ReadEnums(const std::string& path, const Json& json, AttrTable* table, uint32_t attr) {
    AttrDecl& decl = table->attrs[attr];
    const bool is_enum = decl.convert != nullptr && IsEnumType(decl.type);
    const size_t errors = report.error_count();
    for (const std::string_view key : {"names", "codes"}) {
      const Json* pairs = FindIf(is_enum || decl.type.kind == AttrKind::kDType, path, json, key,
                                 "an enum or a dtype");
      if (pairs == nullptr) continue;
      if (pairs->size() > kMaxEnumerators) {
        report.Merge(Fail(code::kLimitExceeded, Member(path, key), "has more than {} entries",
                          {kMaxEnumerators}));
        continue;
      }
      table->decode = DecodeAttr;
      decl.enums.underlying = LoadedCheck::Underlying;
      if (is_enum) decl.spell = Spell;
      ReadItems(Member(path, key), *pairs, [&](const std::string& at, const Json& pair) {
        ReadEnumPair(at, pair, key == "names", table, attr);
      });
    }
    if (is_enum && decl.enums.empty() && report.error_count() == errors) {
      report.Merge(Fail(code::kMissingKey, Member(path, "names"),
                        "is missing or empty, but an enum needs it"));
    }
  }

  void ReadEnumPair(const std::string& path, const Json& pair, bool is_name, AttrTable* table,
                    uint32_t attr) {
    if (!pair.is_array() || pair.size() != 2)
      return void(report.Merge(WrongJson(path, pair, is_name ? "[name, value]" : "[code, value]")));
    AttrValue value = std::nullopt;
    if (table->attrs[attr].type.kind != AttrKind::kDType) {
      if (const std::optional<int64_t> integer = ReadInteger(Indexed(path, 1), pair[1]))
        value = Enumerator{*integer};
    } else if (const auto dtype = ReadConstant(Indexed(path, 1), pair[1], {kAttrType<DType>})) {
      value = PlainValue(kAttrType<DType>, *dtype);
    }
    if (!IsSet(value)) return;
    if (is_name) return table->AddEnumName(attr, ReadString(Indexed(path, 0), pair[0]), value);
    if (const std::optional<int64_t> number = ReadInteger(Indexed(path, 0), pair[0]))
      table->AddEnumCode(attr, *number, value);
  }

  void ReadChecksAndDefault(const std::string& path, const Json& json, AttrTable* table,
                            uint32_t attr) {
    const AttrDecl& decl = table->attrs[attr];
    const CheckSubject subject{PlainType(decl), IsEnum(decl) ? &decl.enums : nullptr};
    std::vector<CheckerTree> checks = ReadMust(path, json, subject);
    if (IsEnum(decl)) checks.insert(checks.begin(), EnumCheck(decl));
    Trees must;
    for (const CheckerTree& check : checks) must.push_back(&check);
    if (Report fault = FindContradiction(Member(path, "must"), must, subject.type); !fault.ok())
      return void(report.Merge(std::move(fault)));
    for (CheckerTree& tree : checks) {
      auto check =
          ShareErased<LoadedCheck>(LoadedCheck{TreeChecker(tree), subject.type, IsEnum(decl)});
      table->AddConstraint(attr, std::move(check), LoadedCheck::Apply, std::move(tree));
    }
    const Json* fallback =
        FindIf(!HoldsObjects(decl), path, json, "default", "a value that JSON can hold");
    const std::string at = Member(path, "default");
    const std::optional<CheckerTree> constant =
        fallback != nullptr ? ReadConstant(at, *fallback, subject) : std::nullopt;
    if (!constant) return;
    // As wide as can be, so that the table says why one does not fit.
    const AttrValue value = PlainValue(
        IsNumberKind(subject.type.kind) && !IsEnum(decl) ? kAttrType<Scalar> : subject.type,
        *constant);
    if (!IsSet(value)) return void(report.Merge(WrongJson(at, *fallback, "an enumerator")));
    table->SetDefault(attr, IsEnum(decl) ? ToEnumerators(value) : value);
  }

  static AttrValue ToEnumerators(const AttrView& integers) {
    if (!integers.is_list()) return Enumerator{integers.integer()};
    std::vector<Enumerator> list;
    for (const AttrView integer : integers) list.push_back({integer.integer()});
    return list;
  }

  void ReadOptions(const std::string& path, const Json& json, AttrTable* table, uint32_t attr) {
    AttrDecl& decl = table->attrs[attr];
    if (ReadFlag(path, json, "optional")) table->SetOptional(attr);
    decl.aliases = ReadStrings(path, json, "aliases");
    for (const std::string& alias : decl.aliases) table->AddName(alias, attr);
    if (const Json* count = FindIf(decl.type.is_list, path, json, "allow_single", "a list")) {
      table->decode = DecodeAttr;
      table->AllowSingle(
          attr, ReadInteger(Member(path, "allow_single"), *count, 1, PortLayout::kMaxListLength)
                    .value_or(1));
    }
    if (Find(json, "deprecated") != nullptr)
      table->Deprecate(attr, ReadString(path, json, "deprecated"));
    decl.support_tensor = ReadFlag(path, json, "support_tensor");
    if (decl.support_tensor) decl.check_misfit = CheckStandIns;
    decl.extra = ReadFlag(path, json, "extra");
    decl.quant = ReadFlag(path, json, "quant");
  }
};

}  // namespace opvet::detail
