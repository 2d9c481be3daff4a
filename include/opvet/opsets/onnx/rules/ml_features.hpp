// The operators of ai.onnx.ml that prepare features and labels.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "opvet/opsets/onnx/rules/elementwise.hpp"

namespace opvet::onnx::detail::rules {

/// One of several alternative attributes through which an op may be given a list.
struct Column {
  std::string_view name;
  DType dtype =
      DType::kUnknown;  ///< unknown if the attribute is a tensor, or if it does not matter
  int64_t length = 0;
};

/// Returns the non-empty one of `choices`, or else the first, with length 0. Exporters write the
/// unused ones as empty lists.
inline Column ColumnOf(ShapeContext& c, std::initializer_list<Column> choices) {
  Column found = *choices.begin();
  for (Column choice : choices) {
    if (!c.Declares(choice.name)) continue;
    choice.length = static_cast<int64_t>(c.attrs().View(choice.name).size());
    if (const ValueSpec* tensor = TensorAttrOrNull(c, choice.name)) {
      if (tensor->shape.rank() > 1)
        c.Merge(RankMismatch(ShapeView(tensor->shape).Labelled(choice.name), 1));
      choice = {choice.name, tensor->dtype, CountOf(tensor->shape).size()};
    }
    if (choice.length <= 0) continue;
    if (found.length > 0) c.Merge(Excludes(choice.name, fmt::format("`{}`", found.name)));
    found = choice;
  }
  return found;
}

inline Column RequiredColumn(ShapeContext& c, std::initializer_list<Column> choices) {
  const Column found = ColumnOf(c, choices);
  if (found.length > 0) return found;
  std::string names;
  for (const Column& choice : choices) names += fmt::format(", `{}`", choice.name);
  c.Merge(Fail(code::kMissingAttribute, found.name, "is missing or empty")
              .WithHelp(choices.size() > 1 ? "give one of " + names.substr(2) : ""));
  return found;
}

inline bool HasLength(ShapeContext& c, const Column& column, const Dim& length,
                      std::string_view each) {
  return CountIs(c, column.name, column.length, length, each);
}

/// The first input must have the dtype of the keys that it is looked up in.
inline void MatchesKeys(ShapeContext& c, const Column& keys) {
  if (c.ok()) SameDType(c, "X", c.dtype("X"), keys.dtype, keys.name);
}

/// The number of features in `X`, which is one row or a batch of rows.
inline Dim FeatureCount(const ShapeContext& c) {
  return c.shape("X").rank() <= 2 ? c.size("X", -1) : Dim();
}

inline Dim RowCount(const ShapeContext& c) { return c.shape(0).rank() == 1 ? 1 : c.size(0, 0); }

/// For the ops that map strings to integers, and integers to strings.
inline void SwapStringsAndIntegers(ShapeContext& c) {
  KeepShape(c);
  if (c.dtype("X") != DType::kUnknown) {
    c.output(0).dtype = c.dtype("X") == DType::kString ? DType::kInt64 : DType::kString;
  }
}

inline void ArrayFeatureExtractor(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const ShapeView x = c.shape("X");
    if (!c.RankAtLeast("X", 1) || !x.has_rank()) return;
    const int64_t last = x.rank() - 1;
    ElementsUpTo(c, "Y", x[last] - 1);
    if (last == 0) return;  // ONNX gives a vector, and ONNX Runtime a matrix of one row
    c.output(0).shape = WithAxis(x.Axes(0, last), last, CountOf(c.shape("Y")));
  });
}

inline void CastMap(OpSchema& op, int /*since*/) {
  OneOf(op, "cast_to", {"TO_FLOAT", "TO_STRING", "TO_INT64"});
  OneOf(op, "map_form", {"DENSE", "SPARSE"});
  AddRule(op, [](ShapeContext& c) {
    if (StringAttr(c, "map_form") == "SPARSE") {
      c.Value("max_map", IntAttr(c, "max_map"), GreaterThan(0));
    }
    const std::string_view to = StringAttr(c, "cast_to");
    c.output(0).dtype = to == "TO_FLOAT"   ? DType::kFloat32
                        : to == "TO_INT64" ? DType::kInt64
                                           : DType::kString;
  });
}

inline void CategoryMapper(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    HasLength(c, ColumnOf(c, {{"cats_strings"}}), ColumnOf(c, {{"cats_int64s"}}).length,
              "of `cats_int64s`");
    SwapStringsAndIntegers(c);
  });
}

inline void DictVectorizer(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    RequiredColumn(c, {{"string_vocabulary"}, {"int64_vocabulary"}});
    c.output(0).dtype = c.dtype("X");
  });
}

inline void FeatureVectorizer(OpSchema& op, int /*since*/) {
  op.attrs().GetAttrChecker<Ints>("inputdimensions").AtLeast(0);
  AddRule(op, [](ShapeContext& c) {
    if (!HasLength(c, ColumnOf(c, {{"inputdimensions"}}), c.input_count(), "input")) return;
    Dim total = 0;
    for (const Dim& size : c.list("inputdimensions")) total = total + size;
    c.output(0).shape = {RowCount(c), total};
  });
}

inline void Imputer(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const Column values = RequiredColumn(c, {{"imputed_value_floats"}, {"imputed_value_int64s"}});
    if (values.length > 1) HasLength(c, values, FeatureCount(c), "feature");
    KeepShape(c);
  });
}

inline void LabelEncoder(OpSchema& op, int since) {
  if (since < 2) return AddRule(op, SwapStringsAndIntegers);
  AddRule(op, [](ShapeContext& c) {
    const Column keys = RequiredColumn(c, {{"keys_strings", DType::kString},
                                           {"keys_int64s", DType::kInt64},
                                           {"keys_floats", DType::kFloat32},
                                           {"keys_tensor"}});
    const Column values = RequiredColumn(c, {{"values_strings", DType::kString},
                                             {"values_int64s", DType::kInt64},
                                             {"values_floats", DType::kFloat32},
                                             {"values_tensor"}});
    if (!c.ok()) return;
    MatchesKeys(c, keys);
    HasLength(c, values, keys.length, "key");
    if (const Column fallback = ColumnOf(c, {{"default_tensor"}}); fallback.length > 0) {
      HasLength(c, fallback, 1, "default");
      SameDType(c, fallback.name, fallback.dtype, values.dtype, values.name);
    }
    c.output(0) = ValueSpec(values.dtype, Shape(c.shape("X")));
  });
}

inline void Normalizer(OpSchema& op, int /*since*/) {
  OneOf(op, "norm", {"MAX", "L1", "L2"});
  AddRule(op, [](ShapeContext& c) {
    c.Match("X", "C | N C");
    KeepShape(c);
  });
}

inline void OneHotEncoder(OpSchema& op, int /*since*/) {
  Flags(op, {"zeros"});
  AddRule(op, [](ShapeContext& c) {
    const Column categories =
        RequiredColumn(c, {{"cats_int64s"}, {"cats_strings", DType::kString}});
    MatchesKeys(c, categories);
    c.output(0).shape = WithAxis(c.shape("X"), c.shape("X").rank(), categories.length);
  });
}

inline void Scaler(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    for (const Column& column : {ColumnOf(c, {{"scale"}}), ColumnOf(c, {{"offset"}})}) {
      if (column.length > 1) HasLength(c, column, FeatureCount(c), "feature");
    }
    if (c.ok()) {
      HasLength(c, ColumnOf(c, {{"offset"}}), ColumnOf(c, {{"scale"}}).length, "of `scale`");
    }
    KeepShape(c);
  });
}

inline void ZipMap(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const Column labels = RequiredColumn(c, {{"classlabels_strings"}, {"classlabels_int64s"}});
    if (c.Match("X", "C | N C") && c.ok()) HasLength(c, labels, FeatureCount(c), "column of `X`");
  });
}

inline constexpr Rule kMlFeatureRules[] = {{"ArrayFeatureExtractor", ArrayFeatureExtractor},
                                           {"Binarizer", Unary},
                                           {"CastMap", CastMap},
                                           {"CategoryMapper", CategoryMapper},
                                           {"DictVectorizer", DictVectorizer},
                                           {"FeatureVectorizer", FeatureVectorizer},
                                           {"Imputer", Imputer},
                                           {"LabelEncoder", LabelEncoder},
                                           {"Normalizer", Normalizer},
                                           {"OneHotEncoder", OneHotEncoder},
                                           {"Scaler", Scaler},
                                           {"ZipMap", ZipMap}};

}  // namespace opvet::onnx::detail::rules
