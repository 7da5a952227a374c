// A format is one function and one row of kFormats.
#pragma once

#include <array>
#include <string_view>
#include "analyzer/output.h"

namespace whofreed::report {

class Report;

void render_text(const Report& report, const Display& display, Output& out);
void render_json(const Report& report, const Display& display, Output& out);
void render_sarif(const Report& report, const Display& display, Output& out);
void render_suppressions(const Report& report, const Display& display, Output& out);
void render_html(const Report& report, const Display& display, Output& out);

struct Format {
  std::string_view name;
  void (*render)(const Report& report, const Display& display, Output& out);
};

inline constexpr std::array kFormats{Format{"text", render_text}, Format{"json", render_json},
                                     Format{"html", render_html}, Format{"sarif", render_sarif},
                                     Format{"suppressions", render_suppressions}};

}  // namespace whofreed::report
