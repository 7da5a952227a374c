#include "analyzer/symbols/origin.h"

#include <algorithm>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

// Rust's newer symbols stay mangled, but spell out their crates.
bool is_rust_library(std::string_view symbol) {
  return symbol.starts_with("_R") &&
         (contains(symbol, "_5alloc") || contains(symbol, "_4core") || contains(symbol, "_3std"));
}

bool is_runtime(const Frame& frame) {
  const std::string_view function = frame.bare_function;
  return is_in_library(frame, {"libc", "ld", "libm", "libdl", "libpthread", "librt", "libgcc_s", "libstdc++",
                               "libc++", "libc++abi", "libgomp", "libomp", "libiomp5", "libgfortran",
                               "linux-vdso", "libwhofreed"}) ||
         contains(frame.file, "/include/c++/") || frame.file.starts_with("/rustc/") || function == "_start" ||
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
  return frame.module.empty() || installed(frame.module) || installed(frame.file) || is_interpreter(frame);
}

}  // namespace

Origin origin_of(const Frame& frame) {
  if (is_runtime(frame)) return Origin::Runtime;
  return is_system(frame) ? Origin::System : Origin::User;
}

bool is_interpreter(const Frame& frame) {
  return starts_with_any(base_name(frame.module), {"python3", "libpython3"});
}

bool is_in_library(const Frame& frame, std::initializer_list<std::string_view> libraries) {
  const std::string_view file = base_name(frame.module);
  return contains(file, ".so") && std::any_of(libraries.begin(), libraries.end(), [&](std::string_view name) {
           return file.starts_with(name) && starts_with_any(file.substr(name.size()), {".", "-"});
         });
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

}  // namespace whofreed::report
