// The allocators and functions of MPI and the GPU runtimes, by the names that traces give them.
#pragma once

#include <string_view>

namespace whofreed::report {

enum class Api { None, Mpi, Cuda, Hip };

// None for the heap and for pools.
Api api_of_allocator(std::string_view allocator);
Api api_of_function(std::string_view function);

constexpr bool is_gpu(Api api) { return api == Api::Cuda || api == Api::Hip; }

// "cuMemAlloc", as opposed to "cudaMalloc".
bool is_driver_function(std::string_view function);

// "a block", "a pinned block", "an array"
std::string_view block_noun(std::string_view allocator);

// Whether its blocks are known by a handle, which is no address.
bool gives_handles(std::string_view allocator);

// What releases a block that `function` got from `allocator`. Empty for a pool.
std::string_view releasing_function(std::string_view allocator, std::string_view function);

}  // namespace whofreed::report
