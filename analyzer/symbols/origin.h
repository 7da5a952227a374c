#pragma once

#include <initializer_list>
#include <string_view>

#include "analyzer/symbols/frame.h"

namespace whofreed::report {

// Judged by the frame's module, file and bare function.
Origin origin_of(const Frame& frame);

bool is_interpreter(const Frame& frame);

bool is_in_mpi(const Frame& frame);

// In a runtime or driver library, or in the static CUDA runtime.
bool is_in_gpu_runtime(const Frame& frame);

bool is_in_library(const Frame& frame, std::initializer_list<std::string_view> libraries);

}  // namespace whofreed::report
