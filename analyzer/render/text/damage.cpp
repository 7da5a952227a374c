#include <fmt/core.h>

#include "analyzer/findings/rerun.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

constexpr size_t kBytesInRow = 16;

void write_byte_row(Page& page, std::string_view label, std::string_view bytes, Style style) {
  std::string letters(bytes);
  std::replace_if(
      letters.begin(), letters.end(), [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '.');
  page.line(4, {{fmt::format("{:>16}  ", label), Style::Faint},
                {fmt::format("{:<{}}", hex_bytes(bytes, " "), 3 * kBytesInRow), style},
                {fmt::format(" |{}|", letters), Style::Faint}});
}

}  // namespace

void write_changed_bytes(Page& page, const Finding& finding) {
  const auto change = finding.change();
  if (finding.raw == nullptr || finding.raw->bytes_now.empty() || !change) return;
  const std::string_view now = finding.raw->bytes_now;
  const std::string_view before = finding.raw->bytes_before;
  const bool is_whole = now.size() >= finding.facts.changed_to - finding.facts.changed_from;
  page.gap();
  page.line(2,
            {{"The bytes", Style::Strong}, {is_whole ? ":" : fmt::format(" (the first {}):", now.size())}});
  for (size_t start = 0; start < now.size(); start += kBytesInRow) {
    const auto offset = static_cast<int64_t>(finding.facts.changed_from + start);
    write_byte_row(page, fmt::format("at {}, now", offset), now.substr(start, kBytesInRow), Style::Strong);
    if (start < before.size())
      write_byte_row(page, "before", before.substr(start, kBytesInRow), Style::Plain);
  }
}

void write_rerun(Page& page, const Rerun& rerun) {
  std::string text = rerun.needs_launcher ? "have the job's launcher start this in the program's place"
                                          : "run again with this site on protected pages";
  if (rerun.was_guarded) {
    text +=
        ". The site was guarded in this run too, so the write stayed within the block's pages, or guarding "
        "had thinned out";
  }
  page.paragraph(2, text + ':', {"To find the writer, ", Style::Strong});
  page.line(4, {{command_line(rerun, page.display().current_folder), Style::Place}});
  if (rerun.misaligns)
    page.paragraph(2,
                   "If that run crashes at a correct line, these blocks need their alignment, and only a "
                   "watchpoint in a debugger can find the writer.");
}

}  // namespace whofreed::report
