#include "common/libraries.h"

#include <algorithm>

#include "common/elf/paths.h"

namespace whofreed {
namespace {

// Whether the file is a shared library whose name starts with one of `stems`, and then with one of `joints`
// if there are any.
bool is_named(std::string_view path, std::initializer_list<std::string_view> stems, std::string_view joints) {
  path = elf::file_name_of(path);
  return path.find(".so") != std::string_view::npos &&
         std::any_of(stems.begin(), stems.end(), [&](std::string_view stem) {
           return path.starts_with(stem) &&
                  (joints.empty() || path.find_first_of(joints, stem.size()) == stem.size());
         });
}

bool is_of_family(std::string_view path, std::initializer_list<std::string_view> prefixes) {
  return is_named(path, prefixes, "");
}

bool is_mpi(std::string_view path) {
  return is_library(path,
                    {"libmpi",     "libmpi_cxx", "libmpi_cray", "libmpi_ibm",   "libmpi_abi",  "libmpicxx",
                     "libmpifort", "libmpich",   "libmpichcxx", "libmpichfort", "libopen-pal", "libopen-rte",
                     "libprrte",   "libpmix",    "libpmi",      "libpmi2",      "libucp",      "libuct",
                     "libucs",     "libucm",     "libucc",      "libhcoll",     "libfabric",   "libpsm2"}) ||
         is_of_family(path, {"libmpi_mpifh", "libmpi_usempi", "libmpi_gnu", "libmpi_intel", "libmpifort_",
                             "mca_", "libmca_common_", "pmix_mca_", "libuct_", "libucm_", "libucs_"}) ||
         path.find("/mpi4py/") != std::string_view::npos;
}

}  // namespace

Library library_at(std::string_view path) {
  if (is_library(
          path, {"libc", "ld", "libm", "libdl", "libpthread", "librt", "libgcc_s", "libstdc++", "libc++",
                 "libc++abi", "libgomp", "libomp", "libiomp5", "libgfortran", "linux-vdso", "libwhofreed"})) {
    return Library::Language;
  }
  if (is_mpi(path)) return Library::Mpi;
  if (is_library(path, {"libcudart", "libcuda", "libnvidia", "libamdhip64", "libgalaxyhip",
                        "libhsa-runtime64", "libhsakmt", "libamd_comgr"})) {
    return Library::Gpu;
  }
  const bool helps =
      is_of_family(path, {"libevent", "libhwloc", "hwloc_", "libibverbs", "librdmacm", "libnl-"});
  return helps ? Library::Helper : Library::Other;
}

bool is_library(std::string_view path, std::initializer_list<std::string_view> names) {
  return is_named(path, names, ".-");
}

}  // namespace whofreed
