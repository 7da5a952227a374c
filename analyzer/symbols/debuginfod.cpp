#include "analyzer/symbols/debuginfod.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

namespace whofreed::report::debuginfod {
namespace {

constexpr size_t kMaxBuildId = 64;

bool is_asked_for() {
  const char* urls = std::getenv("DEBUGINFOD_URLS");
  return urls != nullptr && std::string_view(urls).find_first_not_of(' ') != std::string_view::npos;
}

// Not linked, as in libdw: it is optional, and its libcurl would slow the start of every command.
void* library() {
  static void* const handle = dlopen("libdebuginfod.so.1", RTLD_NOW);
  return handle;
}

void* client() {
  static void* const made = reinterpret_cast<void* (*)()>(dlsym(library(), "debuginfod_begin"))();
  return made;
}

template <typename... More>
std::string fetch(const char* function, std::string_view build_id, More... more) {
  if (!is_asked_for() || build_id.empty() || build_id.size() > kMaxBuildId) return "";
  if (library() == nullptr || client() == nullptr) return "";
  const auto find =
      reinterpret_cast<int (*)(void*, const char*, int, More..., char**)>(dlsym(library(), function));
  char* path = nullptr;
  const int descriptor = find(client(), build_id.data(), static_cast<int>(build_id.size()), more..., &path);
  if (descriptor < 0) return "";
  close(descriptor);
  return std::unique_ptr<char, decltype(&std::free)>(path, &std::free).get();
}

}  // namespace

std::string debug_file(std::string_view build_id) { return fetch("debuginfod_find_debuginfo", build_id); }

std::string binary(std::string_view build_id) { return fetch("debuginfod_find_executable", build_id); }

std::string source(std::string_view build_id, const std::string& path) {
  return fetch("debuginfod_find_source", build_id, path.c_str());
}

bool lacks_library() { return is_asked_for() && library() == nullptr; }

}  // namespace whofreed::report::debuginfod
