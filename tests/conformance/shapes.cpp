// Holds the shape rules and dtype promotion to what NumPy and PyTorch did on real tensors.
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "conformance/support/corpus.hpp"
#include "opvet/rules.hpp"
#include "support/soundness.hpp"

namespace {

using conformance::Json;
using opvet::Result;
using opvet::Shape;
using support::AsShapes;
using support::Shapes;
using Ints = std::vector<int64_t>;

Shapes ReadShapes(const Json& lists) {
  Shapes shapes;
  for (const Json& list : lists) shapes.emplace_back(list.get<Ints>());
  return shapes;
}

/// The corpus's pads are symmetric.
template <typename Options>
Options ReadWindow(const Json& args) {
  Options options;
  options.strides = args.at("strides").get<Ints>();
  options.pads_begin = options.pads_end = args.at("pads").get<Ints>();
  options.dilations = args.at("dilations").get<Ints>();
  return options;
}

Result<Shape> Convolve(bool transposed, const Json& args, const Shapes& in) {
  auto options = ReadWindow<opvet::ConvOptions>(args);
  options.groups = args.at("groups");
  if (!transposed) {
    return in.size() > 2 ? opvet::ConvShape(in[0], in[1], in[2], options)
                         : opvet::ConvShape(in[0], in[1], options);
  }
  options.output_padding = args.at("output_padding").get<Ints>();
  return in.size() > 2 ? opvet::ConvTransposeShape(in[0], in[1], in[2], options)
                       : opvet::ConvTransposeShape(in[0], in[1], options);
}

/// A target shape comes as the last input, so that its sizes are hidden too.
Result<Shapes> Apply(const std::string& op, const Json& args, const Shapes& in) {
  const auto number = [&args](const char* key) { return args.at(key).get<int64_t>(); };
  const auto list = [&args](const char* key) { return args.at(key).get<Ints>(); };
  if (op == "broadcast") {
    return AsShapes(in.size() == 2 ? opvet::Broadcast(in[0], in[1]) : opvet::BroadcastAll(in));
  }
  if (op == "broadcast_to") return AsShapes(opvet::BroadcastTo(in[0], in[1]));
  if (op == "reduce") {
    opvet::ReduceOptions options;
    options.keep_dims = args.at("keepdims");
    options.empty_means_all = args.at("axes").is_null();
    return AsShapes(
        opvet::ReduceShape(in[0], options.empty_means_all ? Ints() : list("axes"), options));
  }
  if (op == "matmul") return AsShapes(opvet::MatMulShape(in[0], in[1]));
  if (op == "einsum") {
    return AsShapes(opvet::EinsumShape(args.at("equation").get<std::string>(), in));
  }
  if (op == "gather") return AsShapes(opvet::GatherShape(in[0], in[1], number("axis")));
  if (op == "concat") return AsShapes(opvet::ConcatShape(in, number("axis")));
  if (op == "stack") return AsShapes(opvet::StackShape(in, number("axis")));
  if (op == "split") return AsShapes(opvet::SplitShapes(in[0], number("axis"), list("sizes")));
  if (op == "reshape") return AsShapes(opvet::ReshapeShape(in[0], in[1]));
  if (op == "transpose") return AsShapes(opvet::TransposeShape(in[0], list("perm")));
  if (op == "squeeze") {
    return AsShapes(args.at("axes").is_null() ? opvet::SqueezeShape(in[0])
                                              : opvet::SqueezeShape(in[0], list("axes")));
  }
  if (op == "unsqueeze") return AsShapes(opvet::UnsqueezeShape(in[0], list("axes")));
  if (op == "flatten") return AsShapes(opvet::FlattenShape(in[0], number("start"), number("end")));
  if (op == "conv" || op == "conv_transpose") return AsShapes(Convolve(op != "conv", args, in));
  if (op == "max_pool") {
    auto options = ReadWindow<opvet::PoolOptions>(args);
    options.ceil_mode = args.at("ceil_mode");
    options.limit_pads = true;
    return AsShapes(opvet::PoolShape(in[0], list("kernel"), options));
  }
  throw std::invalid_argument("no rule for the op " + op);
}

template <typename T>
std::string Describe(const Result<T>& result) {
  return result.ok() ? opvet::detail::Show(*result) : result.report().ToString();
}

void ScoreCases(const conformance::Path& path, conformance::Score* score) {
  std::mt19937 random(1);
  for (const Json& row : conformance::ReadJsonLines(path)) {
    const std::string op = row.at("op");
    const Json& args = row.at("args");
    Shapes inputs = ReadShapes(row.at("inputs"));
    if (args.contains("shape")) inputs.emplace_back(args.at("shape").get<Ints>());
    const Shapes outputs = ReadShapes(row.at("outputs"));
    const support::ShapeRule rule = [&](const Shapes& in) { return Apply(op, args, in); };

    const Result<Shapes> result = rule(inputs);
    const bool valid = row.at("valid");
    score->Record(op, result.ok() == valid && (!valid || *result == outputs),
                  row.dump() + " gives " + Describe(result));
    if (!valid) continue;
    const std::string unsound = support::FindUnsoundness(rule, inputs, outputs, &random);
    score->Record("valid rows with sizes and ranks hidden", unsound.empty(),
                  fmt::format("{} {}: {}", op, args.dump(), unsound));
  }
}

void ScorePromotion(const Json& tables, const std::string& name, opvet::Promotion rules,
                    conformance::Score* score) {
  const auto parse = [](const std::string& dtype) { return opvet::ParseDType(dtype).OrThrow(); };
  for (const auto& [a, row] : tables.at(name).items()) {
    for (const auto& [b, expected] : row.items()) {
      const Result<opvet::DType> result = opvet::PromoteTypes(parse(a), parse(b), rules);
      score->Record(
          "promotion, " + name,
          expected.is_null() ? !result.ok() : result.ok() && *result == parse(expected),
          fmt::format("{} with {} is {}, not {}", a, b, expected.dump(), Describe(result)));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const conformance::Path folder = conformance::CorpusFrom(argc, argv) / "shapes";
  conformance::Score score;
  ScoreCases(folder / "cases.jsonl", &score);
  const Json tables = conformance::ReadJson(folder / "promote.json");
  ScorePromotion(tables, "torch", opvet::Promotion::kTorch, &score);
  ScorePromotion(tables, "numpy", opvet::Promotion::kNumpy, &score);
  return score.Finish("Shape rules and dtype promotion");
}
