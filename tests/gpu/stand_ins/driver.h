// What the files of the stand-in libcuda share.
#pragma once

#include <cuda.h>

#include <initializer_list>
#include <string_view>
#include <vector>

#include "tests/gpu/stand_ins/device.h"

// A function that cuGetProcAddress gives for `name` from `version` on. cuda.h adds the suffixes.
#define OFFER(name, version) \
  stand_in::Offer { #name, version, reinterpret_cast < void*>(&(name)) }

struct CUctx_st : stand_in::Context {
  int references = 0;
  bool active = false;
};

struct CUgraph_st {
  struct Step {
    CUdeviceptr block;
    bool allocates;  // else it frees
  };
  std::vector<Step> steps;
};

struct CUgraphExec_st {
  CUgraph_st graph;
  bool frees_at_launch;
};

struct CUstream_st {
  CUgraph capture = nullptr;
};

struct CUfunc_st {
  bool has_code;
};

namespace stand_in {

struct Offer {
  std::string_view name;
  int version;
  void* function;
};

bool offer(bool per_thread, std::initializer_list<Offer> offers);

// The calling thread's, or null.
CUcontext current_context();

inline CUresult result(Status status) { return static_cast<CUresult>(status); }

CUresult allocate_here(Kind kind, size_t size, void* block);

}  // namespace stand_in
