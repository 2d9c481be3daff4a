// Rules are shared between versions, so each could read what only another version declares.
#include <fmt/ranges.h>

#include <random>
#include <set>

#include "opvet/opsets/onnxruntime/runtime_ops.hpp"
#include "support/onnx_text.hpp"

namespace onnx_rule_reads_test {

using opvet::AttrKind;
using opvet::AttrValue;
using opvet::DType;
using opvet::onnx::detail::OpRow;
using opvet::onnx::detail::Take;

/// Nodes that fit their op's signature, with small sizes so that many get far into the rule.
class NodeMaker {
 public:
  opvet::Graph Make(const OpRow& row, const opvet::OpSchema& schema) {
    opvet::Graph graph;
    opvet::Node& node = graph.AddNode();
    node.op = row.name;
    node.domain = DomainOf(row);
    node.version = row.since;
    node.inputs = Names(row.inputs, "x");
    node.outputs = Names(row.outputs, "y");
    const int64_t rank = Below(6);
    for (const std::string& name : node.inputs) {
      if (!name.empty()) graph.AddInput(name, Value(Below(3) == 0 ? Below(3) : rank));
    }
    for (const opvet::AttrInfo& attr : schema.attrs().attributes()) {
      if (Below(16) == 0) {
        node.attrs.Set(attr.name, AttrValue::Borrow(opvet::AttrView::Deferred()));
      } else if (attr.required || Below(4) == 0) {
        SetAttr(attr, &node);
      }
    }
    return graph;
  }

 private:
  int64_t Below(int64_t limit) { return static_cast<int64_t>(random_() % 1024) % limit; }

  std::vector<std::string> Names(std::string_view ports, const std::string& prefix) {
    std::vector<std::string> names;
    while (!ports.empty()) {
      const bool is_optional = Take(&ports, ' ').back() == '?';
      names.push_back(is_optional && Below(2) == 0 ? "" : prefix + std::to_string(names.size()));
    }
    return names;
  }

  opvet::ValueSpec Value(int64_t rank) {
    if (Below(4) == 0) return {};
    opvet::Shape shape;
    for (int64_t axis = 0; axis < rank; ++axis) shape.push_back(Below(3) == 0 ? opvet::Dim() : 2);
    if (rank != 1) return {DType::kUnknown, shape};
    return {DType::kUnknown, {2}, opvet::Constant::OfIntegers(opvet::Shape{Below(2), 1})};
  }

  void SetAttr(const opvet::AttrInfo& attr, opvet::Node* node) {
    const auto set = [&](const auto& value) {
      node->attrs.Set(attr.name, attr.type.is_list ? AttrValue({value, value}) : AttrValue(value));
    };
    if (attr.type.kind == AttrKind::kInt64) set(Below(3));
    if (attr.type.kind == AttrKind::kFloat) set(1.0F);
    if (attr.type.kind == AttrKind::kString && (attr.type.is_list || attr.required))
      set(std::string("LEAF"));
    if (attr.type.name == opvet::Graph::kAttrName) node->AddSubgraph(attr.name).AddInput("z");
  }

  std::mt19937 random_{12};
};

template <size_t kCount>
std::string MistakesOf(const opvet::OpRegistry& ops, const OpRow (&rows)[kCount]) {
  const opvet::Verifier verifier(opvet::Dialect("onnx", &ops));
  NodeMaker maker;
  std::set<std::string> mistakes;
  for (const OpRow& row : rows) {
    const auto schema = ops.Find(DomainOf(row), row.name, row.since);
    for (int i = 0; i < 40 && schema.ok(); ++i) {
      for (const opvet::Diagnostic& d : verifier.Verify(maker.Make(row, **schema))) {
        if (d.code != "bad-definition" && d.code != "bad-pattern") continue;
        mistakes.insert(fmt::format("{}-{}: {} {}", row.name, row.since, d.subject, d.message));
      }
    }
  }
  return fmt::to_string(fmt::join(mistakes, "\n"));
}

TEST_CASE("no standard rule reads what its version does not declare") {
  CHECK(MistakesOf(opvet::onnx::StandardOps(), opvet::onnx::detail::kOpRows) == "");
}

TEST_CASE("no rule of ONNX Runtime's reads what its op does not declare") {
  CHECK(MistakesOf(opvet::onnx::OnnxRuntimeOps(), opvet::onnx::detail::kRuntimeOpRows) == "");
}

}  // namespace onnx_rule_reads_test
