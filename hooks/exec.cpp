// Starting other programs: they stay watched, and a program that replaces itself is checked first.
#include <alloca.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "common/fixed_text.h"
#include "hooks/export.h"
#include "shim/base/kernel.h"
#include "shim/loader/symbols.h"
#include "shim/process/descendants.h"
#include "shim/process/ending.h"

namespace whofreed {
namespace {

using Strings = char* const*;
using Exec = Next<int(const char*, Strings, Strings)>;
using Spawn = Next<int(pid_t*, const char*, const posix_spawn_file_actions_t*, const posix_spawnattr_t*,
                       Strings, Strings)>;

constinit Exec next_execve("execve");
constinit Exec next_execvpe("execvpe");
constinit Next<int(int, Strings, Strings)> next_fexecve("fexecve");
constinit Spawn next_spawn("posix_spawn");
constinit Spawn next_spawnp("posix_spawnp");
constinit Next<int(const char*)> next_system("system");
constinit Next<FILE*(const char*, const char*)> next_popen("popen");

template <typename Start>
int with_environment(Strings given, Start start) {
  const ChildEnvironment environment(given);
  return start(environment.build(alloca(environment.room())));
}

template <typename Start>
auto with_shell_command(const char* command, Start start) {
  const ChildEnvironment environment(environ);
  if (command == nullptr || environment.room() == 0) return start(command);
  const Strings built = environment.build(alloca(environment.room()));
  auto* prefixed = static_cast<char*>(alloca(ChildEnvironment::prefix_exports(built, command, nullptr) + 1));
  ChildEnvironment::prefix_exports(built, command, prefixed);
  return start(prefixed);
}

template <typename Start>
int replace_program(const char* target, Strings given, Start start) {
  record_end(trace::End::Exec, 0, target);
  const int result = with_environment(given, start);
  take_back_end();
  return result;
}

int exec(Exec& next, const char* file, Strings arguments, Strings given) {
  const auto start = [&](Strings environment) { return next(file, arguments, environment); };
  // A program that tries each folder of PATH should not have all its blocks checked each time.
  const bool is_missing = &next == &next_execve && kernel(SYS_faccessat, AT_FDCWD, file, F_OK) == -ENOENT;
  return is_missing || file == nullptr ? with_environment(given, start) : replace_program(file, given, start);
}

enum class Environment { Current, AfterArguments };

int exec_list(Exec& next, const char* file, const char* first, va_list rest, Environment where) {
  va_list counting;
  va_copy(counting, rest);
  size_t count = 1;
  for (const char* argument = first; argument != nullptr; argument = va_arg(counting, const char*)) ++count;
  va_end(counting);
  auto* arguments = static_cast<const char**>(alloca(count * sizeof(char*)));
  arguments[0] = first;
  for (size_t index = 1; index < count; ++index) arguments[index] = va_arg(rest, const char*);
  return exec(next, file, const_cast<Strings>(arguments),
              where == Environment::Current ? environ : va_arg(rest, Strings));
}

}  // namespace

WHOFREED_HOOK int execve(const char* path, Strings arguments, Strings environment) noexcept {
  return exec(next_execve, path, arguments, environment);
}

WHOFREED_HOOK int execvpe(const char* file, Strings arguments, Strings environment) noexcept {
  return exec(next_execvpe, file, arguments, environment);
}

WHOFREED_HOOK int execv(const char* path, Strings arguments) noexcept {
  return exec(next_execve, path, arguments, environ);
}
WHOFREED_HOOK int execvp(const char* file, Strings arguments) noexcept {
  return exec(next_execvpe, file, arguments, environ);
}

WHOFREED_HOOK int fexecve(int file, Strings arguments, Strings given) noexcept {
  return replace_program(FixedText<32>("/dev/fd/", file).c_str(), given,
                         [&](Strings environment) { return next_fexecve(file, arguments, environment); });
}

#define WHOFREED_EXEC_LIST(name, next, where)                                  \
  WHOFREED_HOOK int name(const char* file, const char* first, ...) noexcept {  \
    va_list rest;                                                              \
    va_start(rest, first);                                                     \
    const int result = exec_list(next, file, first, rest, Environment::where); \
    va_end(rest);                                                              \
    return result;                                                             \
  }

WHOFREED_EXEC_LIST(execl, next_execve, Current)
WHOFREED_EXEC_LIST(execlp, next_execvpe, Current)
WHOFREED_EXEC_LIST(execle, next_execve, AfterArguments)

WHOFREED_HOOK int system(const char* command) {
  return with_shell_command(command, [](const char* line) { return next_system(line); });
}

WHOFREED_HOOK FILE* popen(const char* command, const char* mode) {
  return with_shell_command(command, [&](const char* line) { return next_popen(line, mode); });
}

WHOFREED_HOOK int posix_spawn(pid_t* pid, const char* path, const posix_spawn_file_actions_t* actions,
                              const posix_spawnattr_t* attributes, Strings arguments, Strings given) {
  return with_environment(given, [&](Strings environment) {
    return next_spawn(pid, path, actions, attributes, arguments, environment);
  });
}

WHOFREED_HOOK int posix_spawnp(pid_t* pid, const char* file, const posix_spawn_file_actions_t* actions,
                               const posix_spawnattr_t* attributes, Strings arguments, Strings given) {
  return with_environment(given, [&](Strings environment) {
    return next_spawnp(pid, file, actions, attributes, arguments, environment);
  });
}

}  // namespace whofreed
