#pragma once

#include "analyzer/history/reader.h"
#include "analyzer/timeline/process_tracks.h"

namespace whofreed::report {

// An instant and a step of its allocator's counter.
inline constexpr size_t kItemsForEvent = 2;

// The memory of each allocator, and what each thread allocated and freed. True if that had to be thinned.
bool write_block_tracks(ProcessTracks& tracks, HistoryReader& reader, Symbolizer& symbolizer);

}  // namespace whofreed::report
