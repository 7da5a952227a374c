#include "tests/e2e/harness/sandbox.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <sstream>

namespace whofreed::e2e {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSecondsUntilHung = "90";
constexpr int kHungStatus = 124;

std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

// In a session of its own, so that no test can reach the terminal or the process group of the test runner.
pid_t spawn(std::vector<std::string> arguments, const fs::path& out, const fs::path& err) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &files, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), arguments[0]);
  return child;
}

}  // namespace

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "whofreed-test.XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  root_ = fs::canonical(name);
  fs::permissions(root_, fs::perms::others_exec, fs::perm_options::add);  // for tests that leave root
  fs::create_directory(root_ / "work");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

Outcome Sandbox::shell(const std::string& script) {
  const std::string work = root_ / "work";
  const std::string build = WHOFREED_BUILD;
  const std::string programs = E2E_PROGRAMS;
  const std::string sources = E2E_SOURCES;
  const pid_t child = spawn(
      {"timeout", "--foreground", kSecondsUntilHung, "env", "--ignore-environment", "--default-signal",
       "--chdir=" + work, "HOME=" + work, "BUILD=" + build, "PROGRAMS=" + programs, "SOURCES=" + sources,
       "/bin/bash", "--norc", "-c", ". \"$SOURCES/harness/prelude.sh\"\n" + script + "\nexit"},
      root_ / "out", root_ / "err");
  siginfo_t end{};
  waitid(P_PID, static_cast<id_t>(child), &end, WEXITED | WNOWAIT);  // unreaped, its group id is still ours
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);
  EXPECT_NE(end.si_status, kHungStatus) << "hung: " << script;
  return {end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status, contents(root_ / "out"),
          contents(root_ / "err")};
}

std::string Sandbox::output_of(const std::string& script) {
  const Outcome outcome = shell("set -e\n" + script);
  EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
  return outcome.out;
}

Report Sandbox::report(const std::string& arguments) {
  const Outcome outcome = shell("whofreed report --format json " + arguments);
  if (outcome.out.empty()) throw std::runtime_error("no report: " + outcome.err);
  Report parsed = parse_report(outcome.out);
  parsed.status = outcome.status;
  return parsed;
}

bool Sandbox::exists(const std::string& name) const { return fs::exists(root_ / "work" / name); }

}  // namespace whofreed::e2e
