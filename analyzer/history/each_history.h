#pragma once

#include <functional>
#include <span>

#include "analyzer/history/reader.h"

namespace whofreed::report {

// Gives `read` a reader for each process's history. Returns a sentence for each that could not be read whole.
std::vector<std::string> read_histories(std::span<const Process* const> processes,
                                        const std::function<void(const Process&, HistoryReader&)>& read,
                                        std::optional<uint64_t> only_address = {});

}  // namespace whofreed::report
