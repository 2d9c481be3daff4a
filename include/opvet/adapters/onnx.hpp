// opvet for ONNX. Include ONNX's own <onnx/onnx_pb.h> too, before or after. To check no more than a
// node's attributes, <opvet/adapters/onnx_attributes.hpp> is far quicker to compile.
#pragma once

#include "opvet/adapters/onnx/parse.hpp"
#include "opvet/adapters/onnx/validate.hpp"
#include "opvet/adapters/onnx_attributes.hpp"
#include "opvet/opsets/onnx/standard_ops.hpp"
