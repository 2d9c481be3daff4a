#include "support/onnx_text.hpp"

namespace onnx_control_flow_test {

using support::CheckNodes;

TEST_CASE("If") {
  CheckNodes(
      17, {{"bool c, float[2,3] p, float[2,4] q",
            "y = If(c) <then_branch = a () => (t) { t = Neg(p) }, else_branch = b () => (e) { e = "
            "Neg(q) }>",
            "float32 [2, ?]"},
           {"bool c = {0}, float[2,3] p, float[4] q",
            "y = If(c) <then_branch = a () => (t) { t = Neg(p) }, else_branch = b () => (e) { e = "
            "Neg(q) }>",
            "float32 [4]"},
           {"bool c, float[2] p, int64[2] q",
            "y = If(c) <then_branch = a () => (t) { t = Neg(p) }, else_branch = b () => (e) { e = "
            "Neg(q) }>",
            "error[dtype-mismatch]: node `#0` (If): subgraph `else_branch` gives int64 [2] as "
            "output 0, expected the type of float32 [2] from `then_branch`"},
           {"bool c, float[2] p",
            "y = If(c) <then_branch = a () => (t) { t = Neg(p) }, else_branch = b () => (e, f) { e "
            "= Neg(p) f = Neg(p) }>",
            "error[wrong-output-count]: node `#0` (If): subgraph `else_branch` has 2 outputs, "
            "expected 1 for a node with 1 output"},
           {"bool[2] c, float[2] p",
            "y = If(c) <then_branch = a () => (t) { t = Neg(p) }, else_branch = b () => (e) { e = "
            "Neg(p) }>",
            "error[dim-mismatch]: node `#0` (If): input `cond` (`c`) [2] has 2 at axis 0, expected "
            "1\n  help: it must hold one element"},
           {"bool c, float[2] p, float[3] q",
            "y = If(c) <then_branch = a () => (t) { t = Add(p, q) }, else_branch = b () => (e) { e "
            "= Neg(p) }>",
            "float32 [...]\nwarning[not-broadcastable]: node `#0/then_branch/#0` (Add): input `B` "
            "(`q`) [3] has 3 at axis 0, expected 1 or 2 from `A` (`p`) [2]"},
           {"bool c = {1}, float[2] p, float[3] q",
            "y = If(c) <then_branch = a () => (t) { t = Add(p, q) }, else_branch = b () => (e) { e "
            "= Neg(p) }>",
            "error[not-broadcastable]: node `#0/then_branch/#0` (Add): input `B` (`q`) [3] has 3 "
            "at axis 0, expected 1 or 2 from `A` (`p`) [2]"},
           {"bool c, float[2] p",
            "y = If(c) <then_branch = a () => (p) {  }, else_branch = b () => (e) { e = Neg(p) }>",
            "error[undefined-value]: node `#0` (If): output `p` is not made in the subgraph that "
            "returns it\n"
            "  help: pass a value from outside through an Identity node"}});
}

TEST_CASE("Loop") {
  CheckNodes(
      17, {{"int64 n = {5}, float[2] x",
            "y, all = Loop(n, , x) <body = b (i, c, s) => (d, t, o) { d = Identity(c) t = Add(s, "
            "x) o = Neg(x) }>",
            "float32 [...]; float32 [5, 2]"},
           {"int64 n = {5}, float[2] x",
            "y, all = Loop(n, , x) <body = b (i, c, s) => (d, t, o) { d = Less(i, n) t = Neg(x) o "
            "= Neg(x) }>",
            "float32 [2]; float32 [?, 2]"},
           {"int64 n, float[2] x",
            "y = Loop(n, , x) <body = b (i, c, s) => (c, t) { t = Cast <to = 7> (s) }>",
            "error[dtype-mismatch]: node `#0` (Loop): subgraph `body` gives int64 [...] as output "
            "1, expected the type of float32 [2] that the state starts as"},
           {"int64 n, float[2] x", "y = Loop(n, , x) <body = b (i, c, s) => (i, s) { }>",
            "error[dtype-mismatch]: node `#0` (Loop): subgraph `body` gives int64 [...] as output "
            "0, expected the type of bool [...] for the condition"},
           {"int64 n, float[2] x", "y = Loop(n, , x) <body = b (i, s) => (s) { }>",
            "error[wrong-input-count]: node `#0` (Loop): subgraph `body` has 2 inputs, expected 3"},
           {"int64 n, float[2] x", "y = Loop(n, , x, x) <body = b (i, c, s, t) => (c, s) { }>",
            "error[wrong-output-count]: node `#0` (Loop): has 1 output, expected at least 2, one "
            "for each state"}});
}

TEST_CASE("Scan") {
  CheckNodes(
      17,
      {{"float[2] h, float[2,T] x",
        "y, all = Scan(h, x) <num_scan_inputs = 1, scan_input_axes = [-1], scan_output_axes = [1], "
        "body = b (s, e) => (t, o) { t = Add(s, e) o = Neg(t) }>",
        "float32 [2]; float32 [2, T]"},
       {"float[3,2] p, float[4,2] q",
        "y = Scan(p, q) <num_scan_inputs = 2, body = b (e, f) => (o) { o = Add(e, f) }>",
        "error[dim-mismatch]: node `#0` (Scan): input `initial_state_and_scan_inputs[1]` (`q`) [4, "
        "2] has 4 at axis 0, expected 3 from `initial_state_and_scan_inputs[0]` (`p`) [3, 2]"},
       {"float[3,2] p", "y = Scan(p) <num_scan_inputs = 2, body = b (e) => (e) { }>",
        "error[out-of-range]: node `#0` (Scan): attribute `num_scan_inputs` is 2, expected <= 1"},
       {"float[3,2] p",
        "y = Scan(p) <num_scan_inputs = 1, scan_output_axes = [2], body = b (e) => (e) { }>",
        "error[axis-out-of-range]: node `#0` (Scan): attribute `scan_output_axes[0]` is 2, "
        "expected in [-2, 1] for rank 2"},
       {"float[3,2] p",
        "y = Scan(p) <num_scan_inputs = 1, scan_input_directions = [0, 1], body = b (e) => (e) { "
        "}>",
        "error[wrong-length]: node `#0` (Scan): attribute `scan_input_directions` [0, 1] has 2 "
        "elements, expected 1, one for each scanned input"},
       {"float[1] h, float[3,2] x",
        "y = Scan(h, x) <num_scan_inputs = 1, body = b (s, e) => (t) { t = Add(s, e) }>",
        "error[dim-mismatch]: node `#0` (Scan): subgraph `body` gives [2] as output 0, expected "
        "[1] that the state starts as"}});
}

TEST_CASE("Scan of opset 8 has a batch axis") {
  CheckNodes(8, {{"int64[B] n, float[B,2] h, float[B,5,2] x",
                  "y, all = Scan(n, h, x) <num_scan_inputs = 1, body = b (s, e) => (t, o) { t = "
                  "Add(s, e) o = Neg(t) }>",
                  "float32 [B, 2]; float32 [B, 5, 2]"}});
}

TEST_CASE("a sequence has a length, and the shape that its tensors share") {
  CheckNodes(
      17,
      {{"float[2,3] p, float[2,4] q", "y = SequenceConstruct(p, q)",
        "a sequence of float32 [2, ?] = [2]"},
       {"float[2] p",
        "s = SequenceEmpty() t = SequenceInsert(s, p) u = SequenceInsert(t, p) y = "
        "ConcatFromSequence <axis = 0> (u)",
        "float32 [4]"},
       {"int64[2] p", "s = SequenceEmpty() y = SequenceInsert(s, p)",
        "error[dtype-mismatch]: node `#1` (SequenceInsert): input `tensor` (`p`) has dtype int64, "
        "expected float32 from `input_sequence` (`s`)"},
       {"float[2] p, int64 i = {2}", "s = SequenceConstruct(p, p) y = SequenceAt(s, i)",
        "error[out-of-range]: node `#1` (SequenceAt): input `position[0]` (`i`) is 2, expected in "
        "[-2, 1]"},
       {"float[2] p", "s = SequenceConstruct(p, p) t = SequenceErase(s) y = SequenceLength(t)",
        "int64 [] = [1]"},
       {"", "s = SequenceEmpty() y = SequenceErase(s)",
        "error[empty-tensor]: node `#1` (SequenceErase): input `input_sequence` (`s`) is an empty "
        "sequence"},
       {"float[N,3] x",
        "s = SplitToSequence <keepdims = 0> (x) y = ConcatFromSequence <axis = -1, new_axis = 1> "
        "(s)",
        "float32 [3, N]"},
       {"float[7] x, int64 n = {3}", "y = SplitToSequence(x, n)",
        "a sequence of float32 [?] = [3]"},
       {"float[7] x, int64 n = {0}", "y = SplitToSequence(x, n)",
        "error[out-of-range]: node `#0` (SplitToSequence): input `split` (`n`) is 0, expected > 0"},
       {"float[7] x, int64[2] n = {3, 3}", "y = SplitToSequence(x, n)",
        "error[dim-mismatch]: node `#0` (SplitToSequence): input `split` (`n`) [3, 3] adds up to "
        "6, expected 7 from axis 0 of `input` (`x`) [7]"},
       {"float[3,2] p",
        "s = SequenceConstruct(p) y = SequenceMap(s) <body = b (e) => (o) { o = Transpose(e) }>",
        "a sequence of float32 [2, 3] = [1]"},
       {"float[2] p",
        "s = SequenceConstruct(p) t = SequenceConstruct(p, p) y = SequenceMap(s, t) <body = b (e, "
        "f) => (e) { }>",
        "error[wrong-length]: node `#2` (SequenceMap): input `additional_inputs[0]` (`t`) has "
        "length 2, expected 1 from `input_sequence` (`s`)"},
       {"float[2] p", "s = SequenceConstruct(p) y = Relu(s)",
        "error[wrong-value-kind]: node `#1` (Relu): input `X` (`s`) is a sequence, expected a "
        "tensor"}});
}

TEST_CASE("optionals") {
  CheckNodes(17,
             {{"float[2] x", "o = Optional(x) y = OptionalGetElement(o)", "float32 [2]"},
              {"float[2] p", "s = SequenceConstruct(p) o = Optional(s) y = OptionalGetElement(o)",
               "a sequence of float32 [2]"},
              {"float[2] p", "o = Optional(p) y = OptionalHasElement(o)", "bool []"},
              {"", "y = Optional()",
               "error[missing-attribute]: node `#0` (Optional): attribute `type` is missing\n"
               "  help: give it, or an input"}});
}

}  // namespace onnx_control_flow_test
