#pragma once

#include <cstdint>

namespace fuzz {

/// The integers at which a limit is reached, or at which a sum, a product or a negation overflows.
inline constexpr int64_t kExtremes[] = {INT64_MAX,
                                        INT64_MAX - 1,
                                        INT64_MIN,
                                        INT64_MIN + 1,
                                        INT64_MAX / 2,
                                        INT64_MAX / 2 + 1,
                                        INT64_MIN / 2,
                                        INT64_MAX / 3 + 1,
                                        INT64_MAX / 4,
                                        3037000500,
                                        4294967296,
                                        2147483648,
                                        INT32_MAX,
                                        INT32_MIN,
                                        1025,
                                        1024,
                                        65,
                                        64,
                                        63,
                                        -64,
                                        -65};

}  // namespace fuzz
