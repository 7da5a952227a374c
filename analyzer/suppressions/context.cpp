#include "analyzer/suppressions/context.h"

#include <filesystem>

#include "analyzer/prose.h"
#include "analyzer/symbols/origin.h"

namespace whofreed::report {
namespace {

using Names = std::vector<std::string>;

// The trace does not say which form of an operator was called.
Names symbols_of_operator(std::string_view function) {
  const bool is_array = function.ends_with("[]");
  Names symbols;
  if (function.starts_with("operator new")) {
    for (const char* form : {"m", "mRKSt9nothrow_t", "mSt11align_val_t", "mSt11align_val_tRKSt9nothrow_t"})
      symbols.push_back(std::string(is_array ? "_Zna" : "_Znw") + form);
    symbols.emplace_back(is_array ? "__builtin_vec_new" : "__builtin_new");
  } else if (function.starts_with("operator delete")) {
    for (const char* form : {"Pv", "Pvm", "PvRKSt9nothrow_t", "PvSt11align_val_t", "PvmSt11align_val_t",
                             "PvSt11align_val_tRKSt9nothrow_t"})
      symbols.push_back(std::string(is_array ? "_Zda" : "_Zdl") + form);
    symbols.emplace_back(is_array ? "__builtin_vec_delete" : "__builtin_delete");
  }
  return symbols;
}

// What Valgrind's version of a function calls, which then shows above it or in its place.
Names called_by_replacement(std::string_view function) {
  if (function == "realloc") return {"malloc", "free"};
  if (function == "reallocarray") return {"realloc", "malloc"};
  if (function == "aligned_alloc" || function == "posix_memalign" || function == "valloc")
    return {"memalign"};
  return {};
}

std::vector<Caller> watched_callers(const std::string& function) {
  if (function.empty()) return {};
  const Names inner = called_by_replacement(function);
  Caller watched{symbols_of_operator(function),
                 {"/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so",
                  "/usr/lib/valgrind/vgpreload_memcheck-amd64-linux.so",
                  "/usr/lib64/valgrind/vgpreload_memcheck-amd64-linux.so",
                  "/usr/lib/x86_64-linux-gnu/valgrind/vgpreload_memcheck-amd64-linux.so"}};
  watched.functions.push_back(function);
  watched.functions.insert(watched.functions.end(), inner.begin(), inner.end());
  if (function.starts_with("MPI_")) watched.functions.push_back('P' + function);
  if (inner.empty()) return {watched};
  return {{.functions = inner, .objects = watched.objects, .is_optional = true}, watched};
}

// Valgrind replaces the processor's own string functions, has no clone3, and hides what calls main.
void add_names_in_libc(Names& names, bool calls_main) {
  const std::string symbol = names.front();
  if (calls_main || symbol.starts_with("__libc_start_")) names.emplace_back("(below main)");
  if (symbol.ends_with("clone3")) names.insert(names.begin(), "clone");
  for (const std::string_view variant : {"_sse", "_ssse", "_avx", "_evex", "_erms"}) {
    const size_t end = symbol.find(variant, 2);
    if (!symbol.starts_with("__") || end == std::string::npos) continue;
    const std::string plain = symbol.substr(2, end - 2);
    names.insert(names.begin(), plain);
    if (plain == "memmove" || plain == "memcpy") names.insert(names.end(), {"memmove", "memcpy"});
    break;
  }
}

}  // namespace

std::vector<Caller> Contexts::of(const Event& event) {
  std::vector<Caller> callers = watched_callers(event.function);
  bool calls_main = false;
  for (const Frame* frame : event.stack->frames) {
    Names names = frame->symbols;
    std::erase(names, "");
    if (names.empty()) names.emplace_back("???");
    if (is_in_library(*frame, {"libc"})) add_names_in_libc(names, calls_main);
    calls_main = frame->function == "main";
    callers.push_back({std::move(names), paths_of(frame->module), frame, frame->tail_call});
  }
  return callers;
}

// Valgrind knows a library by its real path, the trace by the one that the loader took.
const std::vector<std::string>& Contexts::paths_of(const std::string& module) {
  const auto [entry, is_new] = paths_.try_emplace(module);
  if (!is_new) return entry->second;
  std::error_code missing;
  const std::string real = std::filesystem::canonical(module, missing);
  entry->second = {module.empty() ? "???" : module};
  if (!missing && real != module) entry->second.push_back(real);
  return entry->second;
}

}  // namespace whofreed::report
