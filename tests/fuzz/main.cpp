// libFuzzer's entry points, which run the target that OPVET_FUZZ_TARGET names.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "fuzz.hpp"

namespace {

fuzz::Target ChooseTarget() {
  const char* wanted = std::getenv("OPVET_FUZZ_TARGET");
  std::string names;
  for (const fuzz::Target& target : fuzz::Targets()) {
    if (wanted != nullptr && target.name == wanted) return target;
    names.append(" ").append(target.name);
  }
  std::fprintf(stderr, "set OPVET_FUZZ_TARGET to one of:%s\n", names.c_str());
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const fuzz::Target kTarget = ChooseTarget();
  kTarget.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
