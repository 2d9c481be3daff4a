#include "support/onnx_text.hpp"

namespace onnx_ml_test {

using support::CheckNodes;

TEST_CASE("features and labels") {
  CheckNodes(
      17, {{"float[N,5] x, int64[2] i = {0, 4}", "y = ai.onnx.ml.ArrayFeatureExtractor(x, i)",
            "float32 [N, 2]"},
           {"float[N,5] x, int64[1] i = {5}", "y = ai.onnx.ml.ArrayFeatureExtractor(x, i)",
            "error[out-of-range]: node `#0` (ArrayFeatureExtractor): input `Y[0]` (`i`) is 5, "
            "expected in [0, 4]"},
           {"string[N] x",
            "y = ai.onnx.ml.CategoryMapper <cats_strings = [\"a\"], cats_int64s = [1]> (x)",
            "int64 [N]"},
           {"string[N] x",
            "y = ai.onnx.ml.CategoryMapper <cats_strings = [\"a\"], cats_int64s = [1, 2]> (x)",
            "error[wrong-length]: node `#0` (CategoryMapper): attribute `cats_strings` has 1 "
            "element, expected 2, one for each of `cats_int64s`"},
           {"float[N,2] x", "y = ai.onnx.ml.FeatureVectorizer <inputdimensions = [2, 2]> (x, x)",
            "float32 [N, 4]"},
           {"float[N,2] x", "y = ai.onnx.ml.Imputer(x)",
            "error[missing-attribute]: node `#0` (Imputer): attribute `imputed_value_floats` is "
            "missing or empty\n"
            "  help: give one of `imputed_value_floats`, `imputed_value_int64s`"},
           {"string[N] x",
            "y = ai.onnx.ml.LabelEncoder <keys_strings = [\"a\"], values_floats = [1.0]> (x)",
            "float32 [N]"},
           {"int64[N] x",
            "y = ai.onnx.ml.LabelEncoder <keys_strings = [\"a\"], values_floats = [1.0, 2.0]> (x)",
            "error[dtype-mismatch]: node `#0` (LabelEncoder): input `X` (`x`) has dtype int64, "
            "expected string from `keys_strings`\nerror[wrong-length]: node `#0` (LabelEncoder): "
            "attribute `values_floats` has 2 elements, expected 1, one for each key"},
           {"float[N,2] x", "y = ai.onnx.ml.Normalizer <norm = \"L3\"> (x)",
            "error[not-in-enum]: node `#0` (Normalizer): attribute `norm` is \"L3\", expected one "
            "of \"MAX\", \"L1\", \"L2\""},
           {"int64[N] x", "y = ai.onnx.ml.OneHotEncoder <cats_int64s = [1, 2, 3]> (x)",
            "float32 [N, 3]"},
           {"float[N,3] x", "y = ai.onnx.ml.Scaler <scale = [1.0, 2.0], offset = [0.0, 0.0]> (x)",
            "error[wrong-length]: node `#0` (Scaler): attribute `scale` has 2 elements, expected "
            "3, one for each feature\n"
            "error[wrong-length]: node `#0` (Scaler): attribute `offset` has 2 elements, expected "
            "3, one for each feature"},
           {"float[N,2] x", "y = ai.onnx.ml.ZipMap <classlabels_int64s = [0, 1]> (x)",
            "a sequence of maps of float32 [...]"},
           {"float[N,3] x", "y = ai.onnx.ml.ZipMap <classlabels_int64s = [0, 1]> (x)",
            "error[wrong-length]: node `#0` (ZipMap): attribute `classlabels_int64s` has 2 "
            "elements, expected 3, one for each column of `X` (`x`)"}});
}

TEST_CASE("models that predict") {
  CheckNodes(
      17,
      {{"float[N,1] x",
        "y, z = ai.onnx.ml.LinearClassifier <classlabels_strings = [\"a\", \"b\", \"c\"], "
        "coefficients = [1.0, 2.0, 3.0], intercepts = [0.0, 0.0, 0.0]> (x)",
        "string [N]; float32 [N, 3]"},
       {"float[N,2] x",
        "y = ai.onnx.ml.LinearRegressor <targets = 2, coefficients = [1.0, 2.0, 3.0]> (x)",
        "error[wrong-length]: node `#0` (LinearRegressor): attribute `coefficients` has 3 "
        "elements, expected 4, one for each target and feature"},
       {"float[N,2] x",
        "y = ai.onnx.ml.SVMRegressor <n_supports = 1, support_vectors = [1.0, 2.0], coefficients = "
        "[1.0], rho = [0.0]> (x)",
        "float32 [N, 1]"},
       {"float[N,2] x",
        "y, z = ai.onnx.ml.SVMClassifier <classlabels_ints = [0, 1], kernel_params = [1.0]> (x)",
        "error[wrong-length]: node `#0` (SVMClassifier): attribute `kernel_params` has 1 element, "
        "expected 3, one for each of gamma, coef0 and degree"},
       {"float[N,2] x",
        "y = ai.onnx.ml.TreeEnsembleRegressor <n_targets = 1, nodes_treeids = [0], nodes_nodeids = "
        "[0], nodes_featureids = [-2], nodes_modes = [\"LEAF\"], nodes_values = [0.0], "
        "nodes_truenodeids = [0], nodes_falsenodeids = [0], target_treeids = [0], target_nodeids = "
        "[0], target_ids = [0], target_weights = [1.0]> (x)",
        "float32 [N, 1]"},
       {"float[N,2] x",
        "y, z = ai.onnx.ml.TreeEnsembleClassifier <classlabels_int64s = [0, 1], nodes_treeids = "
        "[0], nodes_nodeids = [0], nodes_featureids = [2], nodes_modes = [\"BRANCH_LT\"], "
        "nodes_values = [0.0], nodes_truenodeids = [0], nodes_falsenodeids = [0]> (x)",
        "error[out-of-range]: node `#0` (TreeEnsembleClassifier): attribute `nodes_featureids[0]` "
        "is 2, expected in [0, 1]"}});
}

TEST_CASE("the trees of opset 5") {
  CheckNodes(17,
             {{"float[N,2] x",
               "y = ai.onnx.ml.TreeEnsemble <n_targets = 1, tree_roots = [0], nodes_splits = "
               "float[1] {0.5}, nodes_modes = uint8[1] {0}, nodes_featureids = [1], "
               "nodes_truenodeids = [0], nodes_trueleafs = [1], nodes_falsenodeids = [1], "
               "nodes_falseleafs = [1], leaf_weights = float[1] {1.0}, leaf_targetids = [0]> (x)",
               "error[out-of-range]: node `#0` (TreeEnsemble): attribute `nodes_falsenodeids[0]` "
               "is 1, expected in [0, 0]"},
              {"float[N,2] x",
               "y = ai.onnx.ml.TreeEnsemble <n_targets = 1, tree_roots = [0], nodes_splits = "
               "float[1] {0.5}, nodes_modes = uint8[1] {0}, nodes_featureids = [1], "
               "nodes_truenodeids = [0], nodes_trueleafs = [1], nodes_falsenodeids = [0], "
               "nodes_falseleafs = [0], leaf_weights = float[1] {1.0}, leaf_targetids = [0]> (x)",
               "error[check-failed]: node `#0` (TreeEnsemble): attribute `nodes_truenodeids` and "
               "`nodes_falsenodeids` lead from a node back to itself"},
              {"float[N,2] x", "y = ai.onnx.ml.TreeEnsembleRegressor(x)",
               "error[unknown-op]: node `#0` (TreeEnsembleRegressor): op `TreeEnsembleRegressor` "
               "was retired in version 5\n"
               "  help: use `TreeEnsemble`"}},
             5);
}

}  // namespace onnx_ml_test
