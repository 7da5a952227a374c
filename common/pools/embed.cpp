// Run by the build: writes the built-in descriptions as rows of BuiltIn. A mistake in one then fails the
// build, and a watched process that names no file never pays for the TOML parser.
//
// usage: embed OUTPUT FILE...
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "common/elf/mapped_file.h"
#include "common/pools/pool_file.h"

namespace whofreed::pools {
namespace {

// Returns what is wrong, or nothing.
std::string write_row(const std::filesystem::path& path, std::ostream& out) {
  const elf::MappedFile file(path.c_str());
  std::vector<Pool> pools;
  if (std::string problem = parse_pools(file.bytes(), path.native(), pools); !problem.empty()) return problem;
  const Pool& pool = pools[0];
  if (pools.size() > 1 || pool.name != path.stem() || !pool.modules.empty() ||
      !file.bytes().starts_with("# "))
    return path.native() +
           ": must have a comment, then one pool that is named as the file and has no 'module'";

  out << std::boolalpha << "{\"" << pool.name << "\", " << (path.parent_path().filename() == "default")
      << ", R\"toml(" << file.bytes() << ")toml\", {\"";
  for (size_t role = 0; role < kRoleKeys.size(); ++role) {
    for (const Signature& function : pool.functions) {
      if (function.convention.role == static_cast<trace::PoolRole>(role)) out << function.text << "\\n";
    }
    out << (role + 1 < kRoleKeys.size() ? "\", \"" : "\"}, ");
  }
  out << "Handles{" << static_cast<int>(pool.handles) << "}, Inlining{" << static_cast<int>(pool.inlining)
      << "}, " << pool.passes_foreign << ", " << pool.is_heap << "},\n";
  return {};
}

}  // namespace
}  // namespace whofreed::pools

int main(int argc, char** argv) {
  std::ostringstream rows;
  for (int index = 2; index < argc; ++index) {
    if (const std::string problem = whofreed::pools::write_row(argv[index], rows); !problem.empty()) {
      std::cerr << problem << '\n';
      return 1;
    }
  }
  return std::ofstream(argv[1]) << rows.str() << std::flush ? 0 : 1;
}
