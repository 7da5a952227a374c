#pragma once

#include "analyzer/timeline/process_tracks.h"

namespace whofreed::report {

// The rate of launches, the time in calls, the longest waits and gaps, and each thread's latest calls.
void write_gpu_tracks(ProcessTracks& tracks, Symbolizer& symbolizer);

}  // namespace whofreed::report
