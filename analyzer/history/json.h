// docs/history.md describes the results.
#pragma once

#include "analyzer/history/history.h"
#include "analyzer/render/json/parts.h"

namespace whofreed::report {

Json story_json(const Story& story);

// Null without a history.
Json history_json(const History& history);

}  // namespace whofreed::report
