#pragma once

#include "common/pools/description.h"
#include "common/pools/names.h"

namespace whofreed::pools {

enum class TypeKind : uint8_t { Pointer, Integer, Floating, Other };

// Of a type as the demangler spells it. A reference counts as a pointer.
TypeKind kind_of(std::string_view type);

inline constexpr int kMisfit = 3;

// How likely it is that the arguments of `signature` were written for `function`: 0 is best, kMisfit worst.
int fit_of(const Signature& signature, const SourceName& function);

}  // namespace whofreed::pools
