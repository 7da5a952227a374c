#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "analyzer/render/formats.h"

namespace whofreed::report {

enum class Style { Plain, Strong, Faint, Error, Warning, Note, Good, Place };

struct Span {
  std::string_view text;
  Style style = Style::Plain;
};

// The only way for text into the text report, so that nothing from a trace reaches a terminal unescaped.
class Page {
 public:
  explicit Page(const Display& display) : display_(display) {}

  void line(size_t indent, std::initializer_list<Span> spans);
  // Wraps `text` at spaces, and keeps it to the right of `lead`.
  void paragraph(size_t indent, std::string_view text, Span lead = {});
  // One empty line, however often it is asked for.
  void gap();

  // Relative to the current folder, if it lies below it.
  [[nodiscard]] std::string_view short_path(std::string_view path) const;
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  const Display& display_;
  std::string text_;
};

}  // namespace whofreed::report
