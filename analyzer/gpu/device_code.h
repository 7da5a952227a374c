// Reads the tables of CUDA's fat binaries and Clang's offload bundles. Damaged bytes only give less.
#pragma once

#include <cstdint>
#include <optional>

#include "analyzer/gpu/architecture.h"

namespace whofreed::report {

// Of all the fat binaries and bundles in a section.
Architectures architectures_in_section(std::string_view bytes);

// Of the one that begins at `address` in an ELF file or, without an address, of all in the file.
Architectures architectures_in_file(const std::string& path, std::optional<uint64_t> address);

}  // namespace whofreed::report
