#include "analyzer/symbols/origin.h"

#include <cctype>

#include "analyzer/prose.h"
#include "common/libraries.h"

namespace whofreed::report {
namespace {

// Rust's newer symbols stay mangled, but spell out their crates.
bool is_rust_library(std::string_view symbol) {
  return symbol.starts_with("_R") &&
         (contains(symbol, "_5alloc") || contains(symbol, "_4core") || contains(symbol, "_3std"));
}

// Bindings in headers, a static library, or a profiling tool's wrapper.
bool is_mpi_code(const Frame& frame) {
  return starts_with_any(frame.bare_function,
                         {"MPI::", "PMPI::", "PMPI_", "MPIR_", "MPID_", "MPIDI_", "ompi_"});
}

// What nvcc and hipcc compile into a program: launch stubs, and the templates of the toolkits' headers.
bool is_gpu_template(const Frame& frame) {
  return contains(frame.bare_function, "__device_stub_") || frame.file.ends_with("/cuda_runtime.h") ||
         contains(frame.file, "/include/crt/") || contains(frame.file, "/include/hip/") ||
         starts_with_any(frame.bare_function, {"thrust::", "cub::", "rocprim::", "hipcub::", "cuda::std::"});
}

bool is_runtime(const Frame& frame) {
  const std::string_view function = frame.bare_function;
  return library_at(frame.module) == Library::Language || is_in_mpi(frame) || is_in_gpu_runtime(frame) ||
         is_gpu_template(frame) || contains(frame.file, "/include/c++/") ||
         base_name(frame.file) == "whofreed.h" || frame.file.starts_with("/rustc/") || function == "_start" ||
         is_rust_library(function) ||
         starts_with_any(function, {"std::", "__gnu_cxx::", "__cxxabiv1::", "__gthread_", "__rust_", "__rdl_",
                                    "__libc_csu_"});
}

bool is_system(const Frame& frame) {
  const auto installed = [](std::string_view path) {
    return starts_with_any(path, {"/usr/lib", "/usr/bin/", "/usr/sbin/", "/usr/include/", "/lib/", "/lib64/",
                                  "/bin/", "/sbin/"});
  };
  // An interpreter is not the user's code wherever it is installed; its extensions are.
  return frame.module.empty() || library_at(frame.module) == Library::Helper || installed(frame.module) ||
         installed(frame.file) || is_interpreter(frame);
}

}  // namespace

Origin origin_of(const Frame& frame) {
  if (is_runtime(frame)) return Origin::Runtime;
  return is_system(frame) ? Origin::System : Origin::User;
}

bool is_interpreter(const Frame& frame) {
  return starts_with_any(base_name(frame.module), {"python3", "libpython3"});
}

bool is_in_mpi(const Frame& frame) { return library_at(frame.module) == Library::Mpi || is_mpi_code(frame); }

bool is_in_gpu_runtime(const Frame& frame) {
  // The static runtime has no line numbers, which tells it from a program's own cudaCheck.
  const std::string_view name = frame.bare_function;
  const bool is_entry =
      name.size() > 4 && name.starts_with("cuda") && std::isupper(static_cast<unsigned char>(name[4])) != 0;
  return library_at(frame.module) == Library::Gpu ||
         (frame.line <= 0 &&
          (is_entry || starts_with_any(name, {"__cuda", "libcudart_static_", "cudart::"})));
}

bool is_in_library(const Frame& frame, std::initializer_list<std::string_view> libraries) {
  return is_library(frame.module, libraries);
}

}  // namespace whofreed::report
