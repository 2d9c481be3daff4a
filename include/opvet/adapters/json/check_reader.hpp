// Reads checks, such as {"at_least": 1}, into trees.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/reader.hpp"
#include "opvet/adapters/json/tree_checker.hpp"
#include "opvet/adapters/json/vocabulary.hpp"

namespace opvet::detail {

/// What a check is of.
struct CheckSubject {
  CheckSubject element() const { return {type.element(), enums}; }

  CheckWord::Subjects category() const {
    if (type.is_list) return CheckWord::kLists;
    if (type.kind == AttrKind::kUnset) return CheckWord::kTensors;
    if (type.kind == AttrKind::kString) return CheckWord::kStrings;
    if (type.kind == AttrKind::kDType) return CheckWord::kDTypeValues;
    return IsNumberKind(type.kind) ? CheckWord::kNumbers : CheckWord::kObjects;
  }

  /// A check of one value holds of each element of a list.
  bool Takes(const CheckWord& word) const {
    const CheckWord::Subjects elements = element().category();
    if (word.kind == CheckerTree::kPermutation)
      return type.is_list && elements == CheckWord::kNumbers;
    if (word.kind == CheckerTree::kUnique || word.kind == CheckerTree::kSorted)
      return type.is_list && elements != CheckWord::kObjects;
    return (word.subjects & (category() | elements)) != 0;
  }

  AttrType type;                     ///< an attribute's plain type; unset for a port's tensor
  const EnumTable* enums = nullptr;  ///< whose names may stand for numbers
};

inline constexpr CheckSubject kTensorSubject = {};

class CheckReader : public JsonReader {
 public:
  /// The member "must": a check, or a list of them. It leaves out those that it cannot read.
  std::vector<CheckerTree> ReadMust(const std::string& path, const Json& object,
                                    const CheckSubject& subject) {
    std::vector<CheckerTree> checks;
    if (const Json* must = Find(object, "must"))
      ReadChecks(Member(path, "must"), *must, subject, &checks);
    return checks;
  }

  /// One value, or a list if the subject is one.
  std::optional<CheckerTree> ReadConstant(const std::string& path, const Json& json,
                                          const CheckSubject& subject) {
    if (subject.type.is_list)
      return ReadConstants(CheckerTree::kList, path, json, subject.element());
    const AttrKind kind = subject.type.kind;
    const std::string* text = json.is_string() ? &json.get_ref<const std::string&>() : nullptr;
    if (text != nullptr && kind == AttrKind::kString) return ConstantTree(*text);
    if (text != nullptr && kind == AttrKind::kDType) {
      if (const DType dtype = FindDType(*text); dtype != DType::kUnknown)
        return ConstantTree(dtype);
      return Refuse(UnknownDType(path, *text));
    }
    if (text != nullptr && subject.enums != nullptr)
      return ReadEnumerator(path, *text, *subject.enums);
    if (const std::optional<Scalar> number = IsNumberKind(kind) ? AsNumber(json) : std::nullopt)
      return ConstantTree(*number);
    return Refuse(WrongJson(path, json,
                            subject.enums != nullptr ? "an enumerator" : subject.type.ToString()));
  }

 protected:
  /// Warns that what is at `path` will not run.
  void NoteOpaque(const std::string& path, const std::string& what) {
    ++opaque_count_;
    report.Merge(Warn(code::kCheckSkipped, path,
                      Format("is {} that JSON cannot hold, so it will not run", {what})));
  }

  size_t opaque_count() const { return opaque_count_; }

 private:
  static constexpr int kMaxDepth = 64;
  static constexpr CheckSubject kSizeSubject = {kAttrType<int64_t>};

  std::nullopt_t Refuse(Report fault) {
    report.Merge(std::move(fault));
    return std::nullopt;
  }

  /// JSON has no word for a number that is not finite, or not real.
  static std::optional<Scalar> AsNumber(const Json& json) {
    using Limits = std::numeric_limits<double>;
    if (json.is_number() || json.is_boolean()) return ViewJson(json).number();
    if (json == "inf" || json == "-inf")
      return json == "inf" ? Limits::infinity() : -Limits::infinity();
    if (json == "nan") return Limits::quiet_NaN();
    if (json.size() != 2 || !json.contains("real") || !json.contains("imag")) return std::nullopt;
    const std::optional<Scalar> real =
        json["real"].is_primitive() ? AsNumber(json["real"]) : std::nullopt;
    const std::optional<Scalar> imag =
        json["imag"].is_primitive() ? AsNumber(json["imag"]) : std::nullopt;
    return real && imag ? std::optional(Scalar::Complex(real->real(), imag->real())) : std::nullopt;
  }

  std::optional<CheckerTree> ReadEnumerator(const std::string& path, const std::string& name,
                                            const EnumTable& enums) {
    if (const AttrValue* value = enums.FindName(name))
      return ConstantTree(enums.underlying(*value));
    CheckerTree choices(CheckerTree::kInEnum);
    for (const EnumTable::Name& entry : enums.names) choices.Add(ConstantTree(entry.name));
    return Refuse(NotAChoice(path, name, choices));
  }

  std::optional<CheckerTree> ReadConstants(CheckerTree::Kind kind, const std::string& path,
                                           const Json& json, const CheckSubject& subject) {
    CheckerTree tree(kind);
    ReadItems(path, json, [&](const std::string& at, const Json& item) {
      if (std::optional<CheckerTree> constant = ReadConstant(at, item, subject))
        tree.Add(*std::move(constant));
    });
    if (!json.is_array() || tree.operands.size() != json.size()) return std::nullopt;
    if (kind == CheckerTree::kList) tree.words = '[' + Join(tree.operands) + ']';
    return tree;
  }

  /// An object may have several keys, which all hold.
  void ReadChecks(const std::string& path, const Json& json, const CheckSubject& subject,
                  std::vector<CheckerTree>* checks) {
    std::vector<std::string_view> keys;
    for (const CheckWord& word : kCheckWords) {
      if (subject.Takes(word)) keys.push_back(word.key);
    }
    const auto read = [&](const std::string& at, const Json& object) {
      if (!ReadObject(at, object, keys)) return;
      for (const CheckWord& word : kCheckWords) {
        const auto found = object.find(word.key);
        if (found == object.end() || !subject.Takes(word)) continue;
        if (std::optional<CheckerTree> tree = ReadWord(Member(at, word.key), word, *found, subject))
          checks->push_back(*std::move(tree));
      }
    };
    json.is_array() ? ReadItems(path, json, read) : read(path, json);
  }

  /// Balanced, so that a long list does not nest deep. Requires at least one.
  static CheckerTree Combine(CheckerTree::Kind kind, CheckerTree* first, size_t count) {
    if (count == 1) return std::move(*first);
    CheckerTree tree(kind);
    tree.Add(Combine(kind, first, (count + 1) / 2));
    tree.Add(Combine(kind, first + (count + 1) / 2, count / 2));
    return tree;
  }

  /// A check inside another: all of the keys of an object, or all or any of a list of those.
  std::optional<CheckerTree> ReadInner(const std::string& path, const Json& json,
                                       const CheckSubject& subject,
                                       CheckerTree::Kind joint = CheckerTree::kAnd) {
    if (depth_ == kMaxDepth)
      return Refuse(
          Fail(code::kLimitExceeded, path, "nests checks more than {} deep", {kMaxDepth}));
    const size_t errors = report.error_count();
    std::vector<CheckerTree> checks;
    const auto read_side = [&](const std::string& at, const Json& item) {
      if (std::optional<CheckerTree> side = ReadInner(at, item, subject))
        checks.push_back(*std::move(side));
    };
    const int step = joint == CheckerTree::kAnd ? 1 : 0;
    depth_ += step;
    joint == CheckerTree::kAnd ? ReadChecks(path, json, subject, &checks)
                               : ReadItems(path, json, read_side);
    depth_ -= step;
    if (report.error_count() > errors) return std::nullopt;
    if (checks.empty()) return Refuse(Fail(code::kWrongLength, path, "is empty, expected a check"));
    return Combine(joint, checks.data(), checks.size());
  }

  std::optional<CheckerTree> ReadSizeCheck(const std::string& path, const Json& json) {
    if (json.is_structured()) return ReadInner(path, json, kSizeSubject);
    return Wrap(CheckerTree::kEqual, ReadIntegerLeaf(path, json));
  }

  std::optional<CheckerTree> ReadIntegerLeaf(const std::string& path, const Json& json,
                                             int64_t low = kLowest<int64_t>) {
    const std::optional<int64_t> integer = ReadInteger(path, json, low);
    return integer ? std::optional(ConstantTree(*integer)) : std::nullopt;
  }

  static std::optional<CheckerTree> Wrap(CheckerTree::Kind kind,
                                         std::optional<CheckerTree> operand) {
    if (!operand) return std::nullopt;
    CheckerTree tree(kind);
    tree.Add(*std::move(operand));
    return tree;
  }

  std::optional<CheckerTree> ReadWord(const std::string& path, const CheckWord& word,
                                      const Json& json, const CheckSubject& subject) {
    const CheckerTree::Kind kind = word.kind;
    if (subject.type.is_list && kind <= CheckerTree::kInEnum)
      return ReadOfList(path, word, json, subject);
    switch (kind) {
      case CheckerTree::kBetween:
        if (json.is_array() && json.size() == 2) return ReadConstants(kind, path, json, subject);
        return Refuse(WrongJson(path, json, "[low, high]"));
      case CheckerTree::kInEnum:
        return ReadConstants(kind, path, json, subject);
      case CheckerTree::kMultipleOf:
      case CheckerTree::kAlignedTo:
        return Wrap(kind, ReadIntegerLeaf(path, json,
                                          kind == CheckerTree::kAlignedTo ? 1 : kLowest<int64_t>));
      case CheckerTree::kEach:
        return Wrap(kind, ReadInner(path, json, subject.element()));
      case CheckerTree::kSizeIs:
      case CheckerTree::kElementCountIs:
        return Wrap(kind, ReadSizeCheck(path, json));
      case CheckerTree::kStrideIs:
        return ReadStride(path, json);
      case CheckerTree::kOnDevice:
        return ReadDevice(path, json);
      case CheckerTree::kAnd:
      case CheckerTree::kOr:
        return ReadInner(path, json, subject, kind);
      case CheckerTree::kNot:
        return Wrap(kind, ReadInner(path, json, subject));
      case CheckerTree::kOpaque:
        if (!json.is_string()) return Refuse(WrongJson(path, json, "a string"));
        NoteOpaque(path, Quote(json.get<std::string>()) + ", a check");
        return CheckerTree(kind, json.get<std::string>());
      default:
        if (kind <= CheckerTree::kGreater) return Wrap(kind, ReadConstant(path, json, subject));
        return json == true ? std::optional(CheckerTree(kind))
                            : Refuse(WrongJson(path, json, "true"));
    }
  }

  /// A check of one value is of each element, unless its own values are lists.
  std::optional<CheckerTree> ReadOfList(const std::string& path, const CheckWord& word,
                                        const Json& json, const CheckSubject& subject) {
    if (word.kind == CheckerTree::kInEnum && json.is_array() && !json.empty() &&
        json[0].is_array()) {
      return ReadConstants(word.kind, path, json, subject);
    }
    if (word.kind > CheckerTree::kGreater || !json.is_array())
      return Wrap(CheckerTree::kEach, ReadWord(path, word, json, subject.element()));
    std::optional<CheckerTree> relation = Wrap(word.kind, ReadConstant(path, json, subject));
    return word.kind == CheckerTree::kEqual ? relation
                                            : Wrap(CheckerTree::kElementwise, std::move(relation));
  }

  std::optional<CheckerTree> ReadStride(const std::string& path, const Json& json) {
    const std::vector<std::string_view> keys = {"axis", "is"};
    if (!ReadObject(path, json, keys)) return std::nullopt;
    const Json* axis = Require(path, json, "axis", keys);
    const Json* check = Require(path, json, "is", keys);
    if (axis == nullptr || check == nullptr) return std::nullopt;
    std::optional<CheckerTree> tree =
        Wrap(CheckerTree::kStrideIs, ReadIntegerLeaf(Member(path, "axis"), *axis));
    std::optional<CheckerTree> inner = ReadSizeCheck(Member(path, "is"), *check);
    if (!tree || !inner) return std::nullopt;
    tree->Add(*std::move(inner));
    return tree;
  }

  std::optional<CheckerTree> ReadDevice(const std::string& path, const Json& json) {
    if (!json.is_string()) return Refuse(WrongJson(path, json, "a string"));
    const auto& text = json.get_ref<const std::string&>();
    if (const std::optional<Device> device = ParseDevice(text)) return TreeOf(OnDevice(*device));
    return Refuse(Expected(code::kBadArgument, path, Quote(text), R"(a device, such as "cuda:1")"));
  }

  int depth_ = 0;
  size_t opaque_count_ = 0;
};

}  // namespace opvet::detail
