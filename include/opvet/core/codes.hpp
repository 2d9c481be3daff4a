// The codes that several layers share; a layer with its own has a codes.hpp too. A code never
// changes, and a test keeps these files and docs/errors.md in step.
#pragma once

#include <string_view>

namespace opvet::code {

// Any layer
inline constexpr std::string_view kBadDefinition = "bad-definition";
inline constexpr std::string_view kBadArgument = "bad-argument";
inline constexpr std::string_view kLimitExceeded = "limit-exceeded";
inline constexpr std::string_view kOverflow = "overflow";
inline constexpr std::string_view kCheckSkipped = "check-skipped";
inline constexpr std::string_view kUnsupportedVersion = "unsupported-version";

// Values
inline constexpr std::string_view kOutOfRange = "out-of-range";
inline constexpr std::string_view kNotEqual = "not-equal";
inline constexpr std::string_view kNotInEnum = "not-in-enum";
inline constexpr std::string_view kNotMultiple = "not-multiple";
inline constexpr std::string_view kNotFinite = "not-finite";
inline constexpr std::string_view kWrongLength = "wrong-length";
inline constexpr std::string_view kNotUnique = "not-unique";
inline constexpr std::string_view kNotSorted = "not-sorted";
inline constexpr std::string_view kNotPermutation = "not-permutation";
inline constexpr std::string_view kCheckFailed = "check-failed";

// Attributes
inline constexpr std::string_view kMissingAttribute = "missing-attribute";
inline constexpr std::string_view kUnknownAttribute = "unknown-attribute";
inline constexpr std::string_view kDuplicateAttribute = "duplicate-attribute";
inline constexpr std::string_view kRemovedAttribute = "removed-attribute";
inline constexpr std::string_view kDeprecatedAttribute = "deprecated-attribute";
inline constexpr std::string_view kWrongType = "wrong-type";
inline constexpr std::string_view kLossyConversion = "lossy-conversion";
inline constexpr std::string_view kMutuallyExclusive = "mutually-exclusive";
inline constexpr std::string_view kAllOrNone = "all-or-none";

// Shapes
inline constexpr std::string_view kNegativeSize = "negative-size";
inline constexpr std::string_view kDynamicSize = "dynamic-size";
inline constexpr std::string_view kEmptyTensor = "empty-tensor";
inline constexpr std::string_view kEmptyName = "empty-name";
inline constexpr std::string_view kTooLarge = "too-large";
inline constexpr std::string_view kRankMismatch = "rank-mismatch";
inline constexpr std::string_view kDimMismatch = "dim-mismatch";
inline constexpr std::string_view kNotDivisible = "not-divisible";
inline constexpr std::string_view kDivisionByZero = "division-by-zero";
inline constexpr std::string_view kNotBroadcastable = "not-broadcastable";
inline constexpr std::string_view kAxisOutOfRange = "axis-out-of-range";
inline constexpr std::string_view kRepeatedAxis = "repeated-axis";
inline constexpr std::string_view kNoValidSize = "no-valid-size";
inline constexpr std::string_view kBadPattern = "bad-pattern";

// Dtypes
inline constexpr std::string_view kUnknownDType = "unknown-dtype";
inline constexpr std::string_view kDTypeNotAllowed = "dtype-not-allowed";
inline constexpr std::string_view kDTypeMismatch = "dtype-mismatch";
inline constexpr std::string_view kNoCommonDType = "no-common-dtype";

// Tensors and ops
inline constexpr std::string_view kMissingTensor = "missing-tensor";
inline constexpr std::string_view kWrongStride = "wrong-stride";
inline constexpr std::string_view kWrongDevice = "wrong-device";
inline constexpr std::string_view kNullData = "null-data";
inline constexpr std::string_view kMisaligned = "misaligned";
inline constexpr std::string_view kWrongInputCount = "wrong-input-count";
inline constexpr std::string_view kWrongOutputCount = "wrong-output-count";
inline constexpr std::string_view kWrongValueKind = "wrong-value-kind";
inline constexpr std::string_view kUnknownOp = "unknown-op";
inline constexpr std::string_view kUnexpectedTensor = "unexpected-tensor";
inline constexpr std::string_view kOverlappingTensors = "overlapping-tensors";
inline constexpr std::string_view kDuplicateName = "duplicate-name";

}  // namespace opvet::code
