#include <doctest/doctest.h>

#include <string>

#include "support/onnx_text.hpp"

namespace opvet::dynamic_sizes_test {

using support::ModelOf;

struct Case {
  const char* inputs;  // one with a value is a constant
  const char* nodes;
  const char* found;  // the shape of `y`, the codes, and the conditions
};

::onnx::ModelProto ModelFor(const Case& each) {
  return ModelOf(fmt::format("g ({}) => () {{ {} }}", each.inputs, each.nodes), 17, 3);
}

std::string Found(const Report& report, const Findings& findings) {
  std::string text = findings.Find("y")->shape.ToString();
  for (const Diagnostic& d : report) text += fmt::format(" {}[{}]", d.severity, d.code);
  for (const SizeCondition& condition : findings.conditions) text += "; " + condition.ToString();
  return text;
}

// Each has the names `n` and perhaps `m`.
const Case kCases[] = {
    {"float[1,1,n] x, float[1,1,5] w", "y = Conv <strides = [2]> (x, w)",
     "[1, 1, (n + 1) // 2 - 2]; n >= 5"},
    {"float[1,1,n] x, float[1,1,3] w", "y = ConvTranspose <strides = [2], pads = [2, 2]> (x, w)",
     "[1, 1, 2 * n - 3]; n >= 2"},
    {"float[1,1,n] x", "y = MaxPool <kernel_shape = [3], strides = [2], ceil_mode = 1> (x)",
     "[1, 1, n // 2]"},
    {"float[n] x, int64[1] s = {-4}, int64[1] e = {2147483647}", "y = Slice(x, s, e)",
     "[min(n, 4)]"},
    {"float[n] x, int64[1] s = {-2}, int64[1] e = {1}, int64[1] a = {0}, int64[1] t = {-2}",
     "y = Slice(x, s, e, a, t)", "[max(n - 2, 0) // 2]"},
    {"float[n] x, int64[2] p = {-3, 1}", "y = Pad(x, p)", "[n - 2]; n >= 2"},
    {"float[n] x, int64[2] p = {3, 1}", R"(y = Pad <mode = "reflect"> (x, p))", "[n + 4]; n >= 4"},
    {"float[n,m] x", "y, z, w = Split <axis = 1> (x)", "[n, m // 3]; m % 3 == 0"},
    {"float[n] x, int64[1] k = {4}", "y, i = TopK(x, k)", "[4]; n >= 4"},
    {"float[n] x, int64 i = {-6}", "y = Gather(x, i)", "[]; n >= 6"},
    {"float[n,m] x, int64[2] s = {-1, 6}", "y = Reshape(x, s)",
     "[(m * n) // 6, 6]; (m * n) % 6 == 0"},
    {"float[1,1,n,m] x", "y = SpaceToDepth <blocksize = 2> (x)",
     "[1, 4, n // 2, m // 2]; n % 2 == 0; m % 2 == 0"},
    {"float[1,1,n] x, float[3] s = {1.0, 1.0, 0.75}", "y = Resize(x, , s)", "[1, 1, (3 * n) // 4]"},
    {"float[n,2] a, float[m,2] b", "y = PRelu(a, b)", "[n, 2]; m == n or m == 1 or n == 1"},
    {"float[n,2] a, float[3,m] b", "y = Einsum <equation = \"ij,ki->jk\"> (a, b)",
     "[2, 3]; m == n or n == 1 or m == 1"},
    // A table that is sliced to the length, or indexed by a range or by a slice of position ids.
    {"float[n] x, float[9] t, int64[1] z = {0}", "s = Shape(x) p = Slice(t, z, s) y = Add(x, p)",
     "[n]; n <= 9"},
    {"float[n] x, float[9] t, int64 z = {0}, int64 o = {1}",
     "s = Size(x) r = Range(z, s, o) i = Add(r, o) y = Gather(t, i)", "[n]; n <= 8"},
    {"float[n] x, float[4] t, int64[1] z = {0}, int64[6] ids = {0, 1, 2, 3, 4, 5}",
     "s = Shape(x) i = Slice(ids, z, s) y = Gather(t, i)", "[n]; n <= 4"},
    // Sizes that pass through floats.
    {"float[n] x, float h = {3.0}",
     "s = Shape(x) f = Cast <to = 1> (s) q = Div(f, h) c = Ceil(q) i = Cast <to = 7> (c) y = "
     "ConstantOfShape(i)",
     "[(n + 2) // 3]"},
    {"float[n] x, float z = {0.0}, float h = {0.5}",
     "s = Size(x) f = Cast <to = 1> (s) y = Range(z, f, h)", "[2 * n]"},
    // An expression may be 0, which copies a size in a reshape, and which a 1 does not stretch.
    {"float[n,6] x, int64[1] o = {1}, int64[1] r = {-1}",
     "s = Shape <end = 1> (x) l = Sub(s, o) t = Concat <axis = 0> (l, r) y = Reshape(x, t)",
     "[?, ?]"},
    {"float[n,m] x, int64[2] k = {4, 4}, int64[1] f = {4}",
     "s = Shape(x) q = Div(s, k) a, b = Split(q) t = Concat <axis = 0> (a, f, b, f) y = Reshape(x, "
     "t)",
     "[n // 4, 4, m // 4, 4]; n % 4 == 0; m % 4 == 0"},
    {"float[n] x, float[m] w, int64[1] o = {1}, int64[1] e = {99}",
     "s = Slice(x, o, e) y = Add(s, w)",
     "[min(n - 1, 1) * max(m, min(n - 1, 98))]; m == min(n - 1, 98) or n == 2 or m == 1"}};

TEST_CASE("rules give expressions and conditions") {
  for (const Case& each : kCases) {
    Findings findings;
    const Report report = onnx::ValidateModel(ModelFor(each), &findings);
    CAPTURE(std::string(each.nodes));
    CHECK(Found(report, findings) == std::string(each.found));
  }
}

TEST_CASE(
    "where numbers pass without a warning, the conditions hold and the expressions are right") {
  for (const Case& each : kCases) {
    ::onnx::ModelProto model = ModelFor(each);
    Findings general;
    REQUIRE(onnx::ValidateModel(model, &general).ok());
    for (int64_t n = 1; n <= 12; ++n) {
      for (int64_t m = 1; m <= 12; ++m) {
        ::onnx::ModelProto fixed = model;
        for (auto& input : *fixed.mutable_graph()->mutable_input()) {
          for (auto& dim :
               *input.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim()) {
            if (dim.has_dim_param()) dim.set_dim_value(dim.dim_param() == "n" ? n : m);
          }
        }
        Findings exact;
        const Report report = onnx::ValidateModel(fixed, &exact);
        bool holds = true;
        for (const SizeCondition& condition : general.conditions)
          holds = holds && condition.Holds({{"n", n}, {"m", m}}) == true;
        CAPTURE(fmt::format("{} at {}, {}", each.nodes, n, m));
        if (report.empty()) REQUIRE(holds);
        const Shape& shape = general.Find("y")->shape;
        if (!report.ok() && shape[0] != Dim::Unknown() && shape.rank() > 0) REQUIRE_FALSE(holds);
        for (int64_t axis = 0; axis < shape.rank() && report.empty(); ++axis) {
          const Dim real = exact.Find("y")->shape[axis];
          REQUIRE_FALSE(Conflict(shape[axis].Substitute({{"n", n}, {"m", m}}), real));
        }
      }
    }
  }
}

std::string Checked(const std::string& graph, const SizeOptions& sizes = {}) {
  Findings findings;
  const Report report = onnx::ValidateModel(ModelOf(graph), sizes, &findings);
  return Found(report, findings);
}

TEST_CASE("in a file, what a size of 0 or two values for a name would pass is only a warning") {
  CHECK(Checked("g (float[past] p, float[seq] x) => () { c = Concat <axis = 0> (p, x) y = "
                "MatMul(c, x) }") == "[...] warning[no-valid-size]");
  CHECK(Checked("g (float[n] a, float[n] b, float[1] o) => () { c = Concat <axis = 0> (a, o) y = "
                "MatMul(c, b) }") == "[...] warning[no-valid-size]");
  CHECK(Checked(
            "g (float[n] a, float[1] o) => () { c = Concat <axis = 0> (a, o) y = MatMul(c, a) }") ==
        "[...] error[dim-mismatch]");
  CHECK(Checked(
            "g (float[n] a, float[3] b, float[4] c) => () { u = MatMul(a, b) y = MatMul(a, c) }") ==
        "[...] error[no-valid-size] warning[fixed-size]; n == 3");
}

TEST_CASE("nothing follows from what a file declares beyond its inputs") {
  CHECK(Checked("g (float[n] x) => (float[2] y) { y = Relu(x) }") == "[n]");
  CHECK(Checked("g (float[n] x) => (float[2] y) { y = Relu(x) }", SizeOptions().Set("n", 3)) ==
        "[3] warning[declaration-mismatch]");
  CHECK(Checked("g (float[n] x) => (float[n] y) { y = Concat <axis = 0> (x, x) }") == "[2 * n]");
  CHECK(
      Checked("g (float[n] x, int64[1,5] t) => (int64[1,n] y) { y = NonZero(x) z = Add(y, t) }") ==
      "[1, ?]");
  CHECK(
      Checked("g (float[n] x, float[5] t) => (float[n] y) { y = local.Magic(x) z = Add(y, t) }") ==
      "[n]");
}

TEST_CASE("an empty input is checked as a number") {
  const std::string graph =
      "g (float[past] p, float[seq] x, float[total] m) => () { c = Concat <axis = 0> (p, x) y = "
      "Mul(c, m) }";
  CHECK(Checked(graph) == "[past + seq]; past + seq == total or total == 1");
  CHECK(Checked(graph, SizeOptions().Set("past", 0).Set("seq", 1).Set("total", 4)) == "[4]");
  CHECK(Checked(graph, SizeOptions().Set("past", 0).Set("seq", 2).Set("total", 4)) ==
        "[...] error[not-broadcastable]");
}

}  // namespace opvet::dynamic_sizes_test
