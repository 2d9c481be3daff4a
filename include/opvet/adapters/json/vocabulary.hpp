// The words of the JSON formats for checks, types and kinds; docs/registry-json.md lists them.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/attrs/attr_type.hpp"
#include "opvet/checkers/tree.hpp"
#include "opvet/core/dtype_set.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet::detail {

inline constexpr int64_t kRegistryVersion = 1;

struct CheckWord {
  /// What it can check.
  enum Subjects : uint8_t {
    kNumbers = 1,
    kStrings = 2,
    kDTypeValues = 4,
    kLists = 8,
    kTensors = 16,
    kObjects = 32,
    kAll = 63
  };

  std::string_view key;
  CheckerTree::Kind kind;
  int subjects;
};

inline constexpr int kPlainSubjects =
    CheckWord::kNumbers | CheckWord::kStrings | CheckWord::kDTypeValues;

inline constexpr CheckWord kCheckWords[] = {
    {"less_than", CheckerTree::kLess, kPlainSubjects},
    {"at_most", CheckerTree::kAtMost, kPlainSubjects},
    {"equal_to", CheckerTree::kEqual, kPlainSubjects},
    {"at_least", CheckerTree::kAtLeast, kPlainSubjects},
    {"greater_than", CheckerTree::kGreater, kPlainSubjects},
    {"between", CheckerTree::kBetween, kPlainSubjects},
    {"multiple_of", CheckerTree::kMultipleOf, CheckWord::kNumbers},
    {"finite", CheckerTree::kFinite, CheckWord::kNumbers},
    {"one_of", CheckerTree::kInEnum, kPlainSubjects},
    {"each", CheckerTree::kEach, CheckWord::kLists},
    {"size", CheckerTree::kSizeIs, CheckWord::kLists | CheckWord::kStrings},
    {"non_empty", CheckerTree::kNonEmpty, CheckWord::kLists | CheckWord::kStrings},
    {"unique", CheckerTree::kUnique, CheckWord::kLists},
    {"sorted", CheckerTree::kSorted, CheckWord::kLists},
    {"permutation", CheckerTree::kPermutation, CheckWord::kLists},
    {"device", CheckerTree::kOnDevice, CheckWord::kTensors},
    {"contiguous", CheckerTree::kContiguous, CheckWord::kTensors},
    {"aligned_to", CheckerTree::kAlignedTo, CheckWord::kTensors},
    {"stride", CheckerTree::kStrideIs, CheckWord::kTensors},
    {"element_count", CheckerTree::kElementCountIs, CheckWord::kTensors},
    {"all_of", CheckerTree::kAnd, CheckWord::kAll},
    {"any_of", CheckerTree::kOr, CheckWord::kAll},
    {"not", CheckerTree::kNot, CheckWord::kAll},
    {"opaque", CheckerTree::kOpaque, CheckWord::kAll}};

/// The value of an enum that a file declared.
struct Enumerator {
  static constexpr std::string_view kAttrName = "choice";

  int64_t value;
};

struct AttrTypeWord {
  std::string_view name;
  AttrType type;
};

inline constexpr AttrTypeWord kAttrTypeWords[] = {
    {"bool", kAttrType<bool>},       {"int8", kAttrType<int8_t>},
    {"int16", kAttrType<int16_t>},   {"int32", kAttrType<int32_t>},
    {"int64", kAttrType<int64_t>},   {"uint8", kAttrType<uint8_t>},
    {"uint16", kAttrType<uint16_t>}, {"uint32", kAttrType<uint32_t>},
    {"uint64", kAttrType<uint64_t>}, {"float32", kAttrType<float>},
    {"float64", kAttrType<double>},  {"scalar", kAttrType<Scalar>},
    {"string", {AttrKind::kString}}, {"dtype", kAttrType<DType>},
    {"tensor", {AttrKind::kTensor}}, {"object", {AttrKind::kOpaque}},
    {"enum", kAttrType<Enumerator>}};

struct FamilyWord {
  std::string_view name;
  DTypeSet dtypes;
};

/// A family comes before those within it.
inline constexpr FamilyWord kFamilyWords[] = {{"all", kAllTypes},
                                              {"numeric", kNumericTypes},
                                              {"floating", kFloatingTypes},
                                              {"complex", kComplexTypes},
                                              {"integer", kIntegerTypes},
                                              {"signed_integer", kSignedIntegerTypes},
                                              {"unsigned_integer", kUnsignedIntegerTypes},
                                              {"quantized", kQuantizedTypes}};

/// In the order of `ValueKind`.
inline constexpr std::string_view kValueKindWords[] = {
    "unknown",           "tensor", "sequence",     "optional",
    "optional_sequence", "map",    "map_sequence", "other"};

/// In the order of `AttrRule::Kind`.
inline constexpr std::string_view kAttrRuleWords[] = {"opaque", "mutually_exclusive",
                                                      "all_or_none"};

}  // namespace opvet::detail
