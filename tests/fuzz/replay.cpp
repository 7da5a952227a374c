// Gives each file to the reader that its folder is named after.
#include <filesystem>
#include <iostream>
#include <span>

#include "analyzer/regular_file.h"
#include "tests/fuzz/readers.h"

int main(int argc, char** argv) try {
  for (const std::filesystem::path input : std::span(argv, argc).subspan(1)) {
    whofreed::fuzz::read(input.parent_path().filename().native(),
                         whofreed::report::RegularFile(input).read(UINT64_MAX));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
