#include "analyzer/libraries.h"

#include <algorithm>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

bool is_of_family(std::string_view path, std::initializer_list<std::string_view> prefixes) {
  return contains(base_name(path), ".so") && starts_with_any(base_name(path), prefixes);
}

bool is_mpi(std::string_view path) {
  return is_library(path,
                    {"libmpi",     "libmpi_cxx", "libmpi_cray", "libmpi_ibm",   "libmpi_abi",  "libmpicxx",
                     "libmpifort", "libmpich",   "libmpichcxx", "libmpichfort", "libopen-pal", "libopen-rte",
                     "libprrte",   "libpmix",    "libpmi",      "libpmi2",      "libucp",      "libuct",
                     "libucs",     "libucm",     "libucc",      "libhcoll",     "libfabric",   "libpsm2"}) ||
         is_of_family(path, {"libmpi_mpifh", "libmpi_usempi", "libmpi_gnu", "libmpi_intel", "libmpifort_",
                             "mca_", "libmca_common_", "pmix_mca_", "libuct_", "libucm_", "libucs_"}) ||
         contains(path, "/mpi4py/");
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
  const std::string_view file = base_name(path);
  return contains(file, ".so") && std::any_of(names.begin(), names.end(), [&](std::string_view name) {
           return file.starts_with(name) && starts_with_any(file.substr(name.size()), {".", "-"});
         });
}

}  // namespace whofreed::report
