// opvet for ONNX. Include ONNX's own <onnx/onnx_pb.h> too, before or after.
#pragma once

#include "opvet/adapters/onnx/attributes.hpp"
