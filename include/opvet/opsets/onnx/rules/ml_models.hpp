// The operators of ai.onnx.ml that predict: linear models, support vector machines and trees.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/rules/ml_features.hpp"

namespace opvet::onnx::detail::rules {

inline void DeclarePostTransform(OpSchema& op) {
  OneOf(op, "post_transform", {"NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"});
}

/// Sets labels and scores, and returns the class count. Two classes may have 1 or 2 score columns.
inline int64_t SetClassOutputs(ShapeContext& c, std::string_view integer_labels) {
  const Column labels =
      RequiredColumn(c, {{integer_labels, DType::kInt64}, {"classlabels_strings", DType::kString}});
  c.output(0) = ValueSpec(labels.dtype, {RowCount(c)});
  c.output("Z").shape = {RowCount(c), labels.length > 2 ? labels.length : Dim()};
  return labels.length;
}

/// Each element of a list attribute is in [0, count), if that is known.
inline void IndexesInto(ShapeContext& c, std::string_view attr, const Dim& count) {
  if (count.is_known()) ElementsUpTo(c, attr, count - 1);
}

inline void HasWeightsFor(ShapeContext& c, std::string_view attr, const Dim& rows,
                          std::string_view each) {
  HasLength(c, ColumnOf(c, {{attr}}), rows * FeatureCount(c), each);
}

inline void LinearClassifier(OpSchema& op, int /*since*/) {
  DeclarePostTransform(op);
  AddRule(op, [](ShapeContext& c) {
    SetClassOutputs(c, "classlabels_ints");
    const int64_t rows = ColumnOf(c, {{"intercepts"}}).length;
    if (c.Match("X", "C | N C") && rows > 0) {
      HasWeightsFor(c, "coefficients", rows, "intercept and feature");
    }
  });
}

inline void LinearRegressor(OpSchema& op, int /*since*/) {
  DeclarePostTransform(op);
  op.attrs().GetAttrChecker<int64_t>("targets").GreaterThan(0);
  AddRule(op, [](ShapeContext& c) {
    const int64_t targets = IntAttr(c, "targets");
    if (c.Match("X", "C | N C")) HasWeightsFor(c, "coefficients", targets, "target and feature");
    if (const Column intercepts = ColumnOf(c, {{"intercepts"}}); intercepts.length > 0) {
      HasLength(c, intercepts, targets, "target");
    }
    c.output(0).shape = {RowCount(c), targets};
  });
}

inline void DeclareKernel(OpSchema& op) {
  DeclarePostTransform(op);
  OneOf(op, "kernel_type", {"LINEAR", "POLY", "RBF", "SIGMOID"});
  AddRule(op, [](ShapeContext& c) {
    c.Match("X", "C | N C");
    if (const Column params = ColumnOf(c, {{"kernel_params"}}); params.length > 0) {
      HasLength(c, params, 3, "of gamma, coef0 and degree");
    }
  });
}

inline void SvmClassifier(OpSchema& op, int /*since*/) {
  DeclareKernel(op);
  op.attrs().GetAttrChecker<Ints>("vectors_per_class").AtLeast(0);
  AddRule(op, [](ShapeContext& c) {
    SetClassOutputs(c, "classlabels_ints");
    c.output("Z").shape = {RowCount(c), Dim()};  // a score for each class, or for each pair of them
    HasLength(c, ColumnOf(c, {{"prob_b"}}), ColumnOf(c, {{"prob_a"}}).length, "of `prob_a`");
    Dim vectors = 0;
    for (const Dim& count : c.list("vectors_per_class")) vectors = vectors + count;
    if (vectors != 0) HasWeightsFor(c, "support_vectors", vectors, "vector and feature");
  });
}

inline void SvmRegressor(OpSchema& op, int /*since*/) {
  DeclareKernel(op);
  Flags(op, {"one_class"});
  op.attrs().GetAttrChecker<int64_t>("n_supports").AtLeast(0);
  AddRule(op, [](ShapeContext& c) {
    const int64_t vectors = IntAttr(c, "n_supports");
    HasWeightsFor(c, vectors > 0 ? "support_vectors" : "coefficients", vectors > 0 ? vectors : 1,
                  vectors > 0 ? "vector and feature" : "feature");
    c.output(0).shape = {RowCount(c), 1};
  });
}

/// Checks that `others` are as long as `first`. `each` is as in `HasLength`.
inline void AreAsLongAs(ShapeContext& c, const Column& first, std::initializer_list<Column> others,
                        std::string_view each) {
  for (const Column& column : others) HasLength(c, column, first.length, each);
}

/// Checks the tree attributes of opsets 1 to 4. `leaf` is the prefix of the leaf attributes.
inline void CheckListedTrees(ShapeContext& c, const std::string& leaf) {
  const Column nodes = ColumnOf(c, {{"nodes_nodeids"}});
  AreAsLongAs(c, nodes,
              {ColumnOf(c, {{"nodes_treeids"}}), ColumnOf(c, {{"nodes_featureids"}}),
               ColumnOf(c, {{"nodes_modes"}}), ColumnOf(c, {{"nodes_truenodeids"}}),
               ColumnOf(c, {{"nodes_falsenodeids"}}),
               ColumnOf(c, {{"nodes_values"}, {"nodes_values_as_tensor"}})},
              "of `nodes_nodeids`");
  for (const Column& optional : {ColumnOf(c, {{"nodes_hitrates"}, {"nodes_hitrates_as_tensor"}}),
                                 ColumnOf(c, {{"nodes_missing_value_tracks_true"}})}) {
    if (optional.length > 0) HasLength(c, optional, nodes.length, "of `nodes_nodeids`");
  }
  AreAsLongAs(c, ColumnOf(c, {{leaf + "_ids"}}),
              {ColumnOf(c, {{leaf + "_treeids"}}), ColumnOf(c, {{leaf + "_nodeids"}}),
               ColumnOf(c, {{leaf + "_weights"}, {leaf + "_weights_as_tensor"}})},
              "of `" + leaf + "_ids`");
  ColumnOf(c, {{"base_values"}, {"base_values_as_tensor"}});
  if (!c.RankAtLeast("X", 1) || !c.ok() || FeatureCount(c) == Dim::Unknown()) return;
  // A leaf reads no feature, so exporters give it any number.
  const AttrView modes = c.attrs().View("nodes_modes");
  IntList features = c.ints("nodes_featureids").value_or(IntView());
  for (int64_t i = 0; i < nodes.length; ++i) {
    if (modes[static_cast<size_t>(i)].string() == "LEAF") features[i] = 0;
  }
  c.Value("nodes_featureids", features, Each(Between(0, FeatureCount(c) - 1)));
}

inline void DeclareListedTrees(OpSchema& op) {
  DeclarePostTransform(op);
  op.attrs()
      .GetAttrChecker<std::vector<std::string>>("nodes_modes")
      .InEnum({"BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ",
               "LEAF"});
}

inline void TreeEnsembleClassifier(OpSchema& op, int /*since*/) {
  DeclareListedTrees(op);
  AddRule(op, [](ShapeContext& c) {
    CheckListedTrees(c, "class");
    if (const int64_t classes = SetClassOutputs(c, "classlabels_int64s"); classes > 0) {
      IndexesInto(c, "class_ids", classes);
    }
  });
}

inline void TreeEnsembleRegressor(OpSchema& op, int /*since*/) {
  DeclareListedTrees(op);
  OneOf(op, "aggregate_function", {"AVERAGE", "SUM", "MIN", "MAX"});
  op.attrs().GetAttrChecker<int64_t>("n_targets").GreaterThan(0);
  AddRule(op, [](ShapeContext& c) {
    CheckListedTrees(c, "target");
    IndexesInto(c, "target_ids", c.integer("n_targets"));
    c.output(0).shape = {RowCount(c), c.integer("n_targets")};
  });
}

/// Bounds-checks branch targets, each a node or a leaf index according to the list `to_leaf`.
inline void CheckBranches(ShapeContext& c, std::string_view targets, std::string_view to_leaf,
                          int64_t nodes, int64_t leaves) {
  const AttrView positions = c.attrs().View(targets);
  const AttrView is_leaf = c.attrs().View(to_leaf);
  for (size_t i = 0; i < positions.size() && c.ok(); ++i) {
    const auto in_range = Between(0, (is_leaf[i].integer() != 0 ? leaves : nodes) - 1);
    if (!in_range(positions[i].integer())) {
      c.Value(Indexed(targets, i), positions[i].integer(), in_range);
    }
  }
}

/// Topological sort: removes nodes that have no parent left; any that remain imply a cycle.
/// Requires branches that passed `CheckBranches`.
inline void CheckAcyclic(ShapeContext& c, size_t nodes) {
  const std::pair<AttrView, AttrView> sides[] = {
      {c.attrs().View("nodes_truenodeids"), c.attrs().View("nodes_trueleafs")},
      {c.attrs().View("nodes_falsenodeids"), c.attrs().View("nodes_falseleafs")}};
  const auto for_children = [&sides](size_t node, const auto& visit) {
    for (const auto& [targets, is_leaf] : sides) {
      if (is_leaf[node].integer() == 0) visit(static_cast<size_t>(targets[node].integer()));
    }
  };
  std::vector<size_t> parents(nodes);
  std::vector<size_t> taken;
  for (size_t node = 0; node < nodes; ++node) {
    for_children(node, [&](size_t child) { ++parents[child]; });
  }
  for (size_t node = 0; node < nodes; ++node) {
    if (parents[node] == 0) taken.push_back(node);
  }
  for (size_t i = 0; i < taken.size(); ++i) {
    for_children(taken[i], [&](size_t child) {
      if (--parents[child] == 0) taken.push_back(child);
    });
  }
  c.Require(taken.size() == nodes, "nodes_truenodeids",
            "and `nodes_falsenodeids` lead from a node back to itself");
}

inline void TreeEnsemble(OpSchema& op, int /*since*/) {
  OpAttrChecker& attrs = op.attrs();
  attrs.GetAttrChecker<int64_t>("aggregate_function").Between(0, 3);
  attrs.GetAttrChecker<int64_t>("post_transform").Between(0, 4);
  attrs.GetAttrChecker<int64_t>("n_targets").GreaterThan(0);
  for (const char* name :
       {"nodes_trueleafs", "nodes_falseleafs", "nodes_missing_value_tracks_true"}) {
    attrs.GetAttrChecker<Ints>(name).Between(0, 1);
  }
  AddRule(op, [](ShapeContext& c) {
    const Column nodes = ColumnOf(c, {{"nodes_splits"}});
    const Column leaves = ColumnOf(c, {{"leaf_weights"}});
    const Column modes = ColumnOf(c, {{"nodes_modes"}});
    for (const Column& reals : {nodes, leaves, ColumnOf(c, {{"membership_values"}})}) {
      MatchesKeys(c, reals);
    }
    c.Merge(ValidateDType(modes.name, modes.dtype, DType::kUInt8));
    constexpr int64_t kBranchMember = 6;
    const IntList known_modes =
        TensorAttrOrNull(c, modes.name)->constant.ToInts().value_or(IntList());
    c.Value(modes.name, known_modes, Each(Between(0, kBranchMember)));
    if (std::find(known_modes.begin(), known_modes.end(), kBranchMember) != known_modes.end()) {
      RequiredColumn(c, {{"membership_values"}});
    }
    if (!c.has("n_targets")) {
      c.Merge(Fail(code::kMissingAttribute, "n_targets", "is missing"));
    }
    AreAsLongAs(c, nodes,
                {modes, ColumnOf(c, {{"nodes_featureids"}}), ColumnOf(c, {{"nodes_truenodeids"}}),
                 ColumnOf(c, {{"nodes_falsenodeids"}}), ColumnOf(c, {{"nodes_trueleafs"}}),
                 ColumnOf(c, {{"nodes_falseleafs"}})},
                "of `nodes_splits`");
    for (const Column& optional :
         {ColumnOf(c, {{"nodes_hitrates"}}), ColumnOf(c, {{"nodes_missing_value_tracks_true"}})}) {
      if (optional.length > 0) HasLength(c, optional, nodes.length, "of `nodes_splits`");
    }
    HasLength(c, ColumnOf(c, {{"leaf_targetids"}}), leaves.length, "of `leaf_weights`");
    if (!c.RankIs("X", 2) || !c.ok()) return;
    IndexesInto(c, "tree_roots", nodes.length);
    IndexesInto(c, "nodes_featureids", FeatureCount(c));
    IndexesInto(c, "leaf_targetids", c.integer("n_targets"));
    CheckBranches(c, "nodes_truenodeids", "nodes_trueleafs", nodes.length, leaves.length);
    CheckBranches(c, "nodes_falsenodeids", "nodes_falseleafs", nodes.length, leaves.length);
    if (c.ok()) CheckAcyclic(c, static_cast<size_t>(nodes.length));
    c.output(0).shape = {RowCount(c), c.integer("n_targets")};
  });
}

inline constexpr Rule kMlModelRules[] = {{"LinearClassifier", LinearClassifier},
                                         {"LinearRegressor", LinearRegressor},
                                         {"SVMClassifier", SvmClassifier},
                                         {"SVMRegressor", SvmRegressor},
                                         {"TreeEnsemble", TreeEnsemble},
                                         {"TreeEnsembleClassifier", TreeEnsembleClassifier},
                                         {"TreeEnsembleRegressor", TreeEnsembleRegressor}};

}  // namespace opvet::onnx::detail::rules
