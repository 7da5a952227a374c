include(Shim)

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(FATAL_ERROR "whofreed supports x86-64 only; shim/arch holds what another processor needs")
endif()

whofreed_find_private_library(LIBUNWIND unwind-x86_64 libunwind-dev)
whofreed_find_private_library(MIMALLOC mimalloc libmimalloc-dev)
find_package(Threads REQUIRED)

add_library(whofreed_shim STATIC
  arch/x86_64.cpp arch/x86_64_stack.S
  base/lock.cpp base/mappings.cpp base/memory.cpp base/word_map.cpp
  buffers/check.cpp buffers/in_flight.cpp buffers/locate.cpp
  gpu/activity.cpp gpu/blocks.cpp gpu/clock.cpp gpu/failures.cpp gpu/kernels.cpp gpu/release.cpp gpu/usage.cpp
  gpu/vendor.cpp
  heap/allocate.cpp heap/backend.cpp heap/damage.cpp heap/mismatch.cpp heap/private_operators.cpp
  heap/quarantine.cpp heap/reallocate.cpp heap/release.cpp
  ledger/ledger.cpp ledger/tier.cpp
  loader/dynamic_section.cpp loader/image.cpp loader/modules.cpp loader/private_library.cpp
  loader/symbols.cpp
  mpi/job.cpp mpi/memory.cpp mpi/requests.cpp
  pools/bad_release.cpp pools/chunks.cpp pools/entry_point.cpp pools/instance.cpp pools/pool.cpp
  pools/pool_call.cpp pools/running_calls.cpp
  process/crash.cpp process/descendants.cpp process/ending.cpp process/fatal_signals.cpp process/start.cpp
  ranks/heap_summary.cpp
  record/announce.cpp record/catalog.cpp record/evidence.cpp record/process_record.cpp record/trace_file.cpp
  stacks/rules.cpp stacks/sites.cpp stacks/unwinder.cpp stacks/walker.cpp
  threads/this_thread.cpp threads/thread_table.cpp threads/workspace.cpp
  tracking/bad_free.cpp tracking/call.cpp tracking/handoffs.cpp tracking/leaks.cpp tracking/runtime_allocator.cpp)
whofreed_runs_inside_programs(whofreed_shim)
# So that the thunk in front of a patched function need not save the vector registers.
set(without_vectors -mno-sse -mno-mmx)
set(without_vectors ${without_vectors} PARENT_SCOPE)
target_compile_options(whofreed_shim PRIVATE ${without_vectors})
target_link_libraries(whofreed_shim PUBLIC whofreed_common whofreed_elf Threads::Threads)
target_compile_definitions(whofreed_shim PRIVATE
  WHOFREED_LIBUNWIND_PATH="${LIBUNWIND_PATH}" WHOFREED_MIMALLOC_PATH="${MIMALLOC_PATH}")
