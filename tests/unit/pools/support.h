#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "common/pools/pool_file.h"

namespace whofreed::pools {

inline constexpr const char* kFull = PROBE_FOLDER "libpool_full.so";
inline constexpr const char* kStripped = PROBE_FOLDER "libpool_stripped.so";

inline std::vector<Pool> parsed(const std::string& text) {
  std::vector<Pool> pools;
  EXPECT_EQ(parse_pools(text, "f.toml", pools), "") << text;
  for (Pool& pool : pools) pool.was_asked_for = true;
  return pools;
}

inline std::string pool_with(const std::string& alloc, const std::string& more = "") {
  return "[[pool]]\nname = 'p'\nalloc = '" + alloc + "'\n" + more;
}

class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(folder_); }
  ~Scratch() { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }

  [[nodiscard]] std::string write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

 private:
  std::filesystem::path folder_ = testing::TempDir() + "whofreed-pools-" + std::to_string(getpid());
};

}  // namespace whofreed::pools
