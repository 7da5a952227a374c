// Keeps descendants watched, and in the same run, even when a program makes up their environment.
#pragma once

#include <cstddef>
#include <string_view>

namespace whofreed {

// In the shim's constructor: setenv is not safe any earlier.
void prepare_for_descendants();

// An environment for exec, with the shim's variables added if it lacks them. The new program's shim hides
// what was added, so that it sees the environment that it was given. Does not allocate: it may run after
// vfork.
class ChildEnvironment {
 public:
  explicit ChildEnvironment(char* const* given);

  // How much room `build` needs.
  [[nodiscard]] size_t room() const;
  char* const* build(void* room) const;

  // For a shell that glibc starts with the current environment: `command`, after exports of what `built`
  // adds. Gives the length, and writes it with a final zero unless `into` is null.
  static size_t prefix_exports(char* const* built, std::string_view command, char* into);

 private:
  char* const* given_;
  size_t given_count_ = 0;
  const char* preload_ = nullptr;  // the given LD_PRELOAD entry
  bool lacks_shim_ = true;
  bool lacks_launch_ = true;
};

}  // namespace whofreed
