// The example op's check beside the TORCH_CHECKs that it replaces, and Broadcast beside ATen's.
#include <ATen/ExpandUtils.h>
#include <ATen/ops/empty.h>

#include "benchmarks/support/bench.hpp"
#include "opvet/shapes.hpp"
#include "torch_op/check.hpp"

namespace {

struct Call {
  at::Tensor q = at::empty({2, 8, 16, 64});
  at::Tensor k = at::empty({2, 2, 32, 64});
  at::Tensor v = at::empty({2, 2, 32, 64});
  std::optional<at::Tensor> bias = at::empty({8, 16, 32});
  double scale = 0.125;
};

[[gnu::noinline]] void WithOpvet(const Call& call) {
  example::CheckAttention(call.q, call.k, call.v, call.bias, call.scale);
}

/// The same conditions, for sizes that are numbers; it stops at the first fault.
[[gnu::noinline]] void WithTorchCheck(const Call& call) {
  const auto& [q, k, v, bias, scale] = call;
  const at::ScalarType type = q.scalar_type();
  TORCH_CHECK(type == at::kHalf || type == at::kBFloat16 || type == at::kFloat, "q is ", type);
  TORCH_CHECK(k.scalar_type() == type, "k is ", k.scalar_type(), ", expected ", type);
  TORCH_CHECK(v.scalar_type() == type, "v is ", v.scalar_type(), ", expected ", type);
  TORCH_CHECK(q.dim() == 4, "q has shape ", q.sizes(), ", expected 4 axes");
  TORCH_CHECK(k.dim() == 4, "k has shape ", k.sizes(), ", expected 4 axes");
  TORCH_CHECK(q.stride(-1) == 1, "q has strides ", q.strides());
  const int64_t h = q.size(1), sq = q.size(2), d = q.size(3), hk = k.size(1), sk = k.size(2);
  TORCH_CHECK(k.size(0) == q.size(0) && k.size(3) == d, "k is ", k.sizes(), ", q is ", q.sizes());
  TORCH_CHECK(v.sizes() == k.sizes(), "v is ", v.sizes(), ", k is ", k.sizes());
  TORCH_CHECK(k.device() == q.device(), "k is on ", k.device(), ", expected ", q.device());
  TORCH_CHECK(v.device() == q.device(), "v is on ", v.device(), ", expected ", q.device());
  if (bias && bias->defined()) {
    TORCH_CHECK(bias->scalar_type() == type, "bias is ", bias->scalar_type(), ", expected ", type);
    TORCH_CHECK(bias->sizes().equals({sq, sk}) || bias->sizes().equals({h, sq, sk}),
                "bias has shape ", bias->sizes());
    TORCH_CHECK(bias->device() == q.device(), "bias is on ", bias->device());
  }
  TORCH_CHECK(d <= 256 && d % 8 == 0, "the head size is ", d);
  TORCH_CHECK(hk > 0 && h % hk == 0, "q has ", h, " heads and k has ", hk);
  TORCH_CHECK(scale > 0, "scale is ", scale);
}

void DeclareAttention() {
  static const Call good;
  static Call bad;
  bad.v = at::empty({2, 2, 30, 64});
  const auto add = [](const std::string& name, void (*check)(const Call&)) {
    const auto refuses = [check] {
      try {
        check(bad);
        return false;
      } catch (const std::exception&) {
        return true;
      }
    };
    bench::Require(refuses(), name + " refuses the bad call");
    bench::Add("good call, " + name, [check] { check(good); });
    bench::Add("bad call, " + name, [refuses] { bench::Escape(refuses()); });
  };
  add("ArgChecker", WithOpvet);
  add("TORCH_CHECK", WithTorchCheck);
  bench::NoAllocation("good call, ArgChecker");
  bench::Within(0, "good call, ArgChecker", "good call, TORCH_CHECK");
  bench::Within(0, "bad call, ArgChecker", "bad call, TORCH_CHECK");
}

void DeclareBroadcast() {
  static const at::Tensor a = at::empty({8, 1, 6, 1});
  static const at::Tensor b = at::empty({1, 7, 1, 5});
  bench::Require(opvet::Broadcast(a.sizes(), b.sizes()).OrThrow() ==
                     opvet::Shape(at::infer_size(a.sizes(), b.sizes())),
                 "both give one shape");
  bench::Add("Broadcast", [] { bench::Escape(opvet::Broadcast(a.sizes(), b.sizes())); });
  bench::Add("at::infer_size", [] { bench::Escape(at::infer_size(a.sizes(), b.sizes())); });
  bench::Add("at::infer_size_dimvector",
             [] { bench::Escape(at::infer_size_dimvector(a.sizes(), b.sizes())); });
  bench::NoAllocation("Broadcast");
  bench::AtLeast(0, "Broadcast", "at::infer_size");
  bench::AtLeast(0, "Broadcast", "at::infer_size_dimvector");
}

}  // namespace

void bench::Declare() {
  DeclareAttention();
  DeclareBroadcast();
}
