// A format is one function and one row of kFormats.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace whofreed::report {

class Report;

// Where the report is going to be read.
struct Display {
  bool colour = false;
  std::string current_folder;  // paths below it may be written relative to it
};

std::string render_text(const Report& report, const Display& display);
std::string render_json(const Report& report, const Display& display);
std::string render_sarif(const Report& report, const Display& display);
std::string render_suppressions(const Report& report, const Display& display);
std::string render_html(const Report& report, const Display& display);

struct Format {
  std::string_view name;
  std::string (*render)(const Report& report, const Display& display);
};

inline constexpr std::array kFormats{Format{"text", render_text}, Format{"json", render_json},
                                     Format{"html", render_html}, Format{"sarif", render_sarif},
                                     Format{"suppressions", render_suppressions}};

}  // namespace whofreed::report
