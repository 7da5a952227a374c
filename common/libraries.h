// What a shared library is for, by its file name.
#pragma once

#include <initializer_list>
#include <string_view>

namespace whofreed {

enum class Library {
  Other,
  Language,  // the runtime of C, C++, Fortran or OpenMP
  Helper,    // used by MPI libraries, but by programs too
  Mpi,       // with its transports, process managers and language bindings
  Gpu,       // a runtime or a driver
};

Library library_at(std::string_view path);

// Whether the file is one of these libraries, in any version: "libc" is libc.so.6 and libc-2.28.so.
bool is_library(std::string_view path, std::initializer_list<std::string_view> names);

}  // namespace whofreed
