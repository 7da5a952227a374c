#include "analyzer/launch/watchable.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include <cstring>
#include <memory>
#include <optional>

#include "analyzer/launch/descriptor.h"
#include "analyzer/launch/program.h"
#include "common/elf/elf_file.h"
#include "common/sanitizers.h"

namespace whofreed {
namespace {

// The kernel's limits.
constexpr size_t kHeadSize = 256;
constexpr int kMaxInterpreters = 5;

// Completes "it ...". Empty if there is none.
using Obstacle = std::string;

class ElfFile {
 public:
  explicit ElfFile(const char* path) : file_(open(path, O_RDONLY | O_CLOEXEC)) {
    elf_version(EV_CURRENT);
    elf_.reset(elf_begin(file_.get(), ELF_C_READ_MMAP, nullptr));
    gelf_getehdr(elf_.get(), &header_);
  }

  // Zeroed if the file is damaged.
  [[nodiscard]] const GElf_Ehdr& header() const { return header_; }

  [[nodiscard]] std::optional<std::string> loader() const {
    const Elf_Data* name = segment(PT_INTERP, ELF_T_BYTE);
    if (name == nullptr) return std::nullopt;
    const auto* text = static_cast<const char*>(name->d_buf);
    return std::string(text, strnlen(text, name->d_size));
  }

  [[nodiscard]] bool has_soname() const {
    Elf_Data* entries = segment(PT_DYNAMIC, ELF_T_DYN);
    GElf_Dyn entry{};
    for (int index = 0; gelf_getdyn(entries, index, &entry) != nullptr; ++index) {
      if (entry.d_tag == DT_SONAME) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] Elf_Data* segment(uint32_t type, Elf_Type content) const {
    GElf_Phdr found{};
    for (int index = 0; gelf_getphdr(elf_.get(), index, &found) != nullptr; ++index) {
      if (found.p_type != type) continue;
      return elf_getdata_rawchunk(elf_.get(), static_cast<int64_t>(found.p_offset), found.p_filesz, content);
    }
    return nullptr;
  }

  Descriptor file_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
};

Obstacle sanitizer_obstacle(const std::string& path) {
  const elf::ElfFile file(path.c_str());
  const elf::SymbolTable table = file.symbols(SHT_DYNSYM);
  const std::string_view sanitizer = sanitizer_of([&](std::string_view name) {
    for (const Elf64_Sym& symbol : table.symbols) {
      if (table.name_of(symbol) != name) continue;
      if (symbol.st_shndx != SHN_UNDEF) return SymbolUse::Defined;
      return ELF64_ST_BIND(symbol.st_info) == STB_WEAK ? SymbolUse::Optional : SymbolUse::Needed;
    }
    return SymbolUse::None;
  });
  return sanitizer.empty() ? "" : fmt::format("is built with {}{}", sanitizer, kSanitizerAdvice);
}

Obstacle format_obstacle(const std::string& path) {
  const ElfFile elf(path.c_str());
  const GElf_Ehdr& header = elf.header();
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN) return "is an ELF file but not a program";
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return "is a 32-bit program; rebuild it for 64 bits";
  if (header.e_machine != ElfFile("/proc/self/exe").header().e_machine) {
    return "is built for another kind of processor";
  }
  const std::optional<std::string> loader = elf.loader();
  if (!loader) {
    // The loader itself has none, and does preload.
    return elf.has_soname() ? ""
                            : "is statically linked, so nothing can be preloaded; link it without -static";
  }
  if (loader->find("ld-musl") != std::string::npos) return "is built for musl; whofreed needs glibc";
  if (execution_error(*loader) != 0) return fmt::format("needs the loader {}, which is missing", *loader);
  return sanitizer_obstacle(path);
}

// The loader ignores LD_PRELOAD when executing a file changes the process's privileges.
Obstacle privilege_obstacle(const std::string& path) {
  struct stat file {};
  struct statvfs mount {};
  if (stat(path.c_str(), &file) != 0 || statvfs(path.c_str(), &mount) != 0) return {};
  if ((mount.f_flag & ST_NOSUID) != 0) return {};
  const auto because = [](std::string_view reason) {
    return fmt::format("{}, so the loader ignores LD_PRELOAD; run a plain copy of it", reason);
  };
  if (getuid() != 0 && getxattr(path.c_str(), "security.capability", nullptr, 0) > 0) {
    return because("has file capabilities");
  }
  if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1) return {};
  const auto has = [&](mode_t bits) { return (file.st_mode & bits) == bits; };
  if (has(S_ISUID) && file.st_uid != getuid()) return because("is setuid");
  if (has(S_ISGID | S_IXGRP) && file.st_gid != getgid()) return because("is setgid");
  return {};
}

// Empty for a file that may be executed but not read, whose report will tell whether it was watched.
std::string read_head(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string head(kHeadSize, '\0');
  head.resize(static_cast<size_t>(std::max<ssize_t>(read(file.get(), head.data(), head.size()), 0)));
  return head;
}

std::string interpreter_of(const std::string& first_line) {
  const size_t start = first_line.find_first_not_of(" \t", 2);
  if (!first_line.starts_with("#!") || start == std::string::npos) return {};
  return first_line.substr(start, first_line.find_first_of(" \t", start) - start);
}

Obstacle find_obstacle(const std::string& path, int interpreters) {
  const std::string head = read_head(path);
  if (head.empty()) return privilege_obstacle(path);
  if (head.starts_with(ELFMAG)) {
    const Obstacle obstacle = format_obstacle(path);
    return obstacle.empty() ? privilege_obstacle(path) : obstacle;
  }
  const std::string first_line = head.substr(0, head.find('\n'));
  if (first_line.find('\0') != std::string::npos) return "is neither an ELF program nor a script";
  const std::string interpreter = interpreter_of(first_line);
  if (interpreter.empty() || interpreters == kMaxInterpreters) return {};
  if (interpreter.ends_with('\r')) return "has DOS line endings, which break its #! line";
  const int error = execution_error(interpreter);
  const Obstacle obstacle = error != 0 ? fmt::format("cannot be run: {}", std::strerror(error))
                                       : find_obstacle(interpreter, interpreters + 1);
  return obstacle.empty() ? "" : fmt::format("is a script for {}, which {}", interpreter, obstacle);
}

}  // namespace

void require_watchable(const std::string& path) {
  if (const Obstacle obstacle = find_obstacle(path, 0); !obstacle.empty()) {
    throw CannotStart(kNotExecutableStatus, fmt::format("cannot watch {}: it {}", path, obstacle));
  }
}

}  // namespace whofreed
