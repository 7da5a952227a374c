#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/output.h"
#include "analyzer/symbols/frame.h"

namespace whofreed::report {

enum class Style { Plain, Strong, Faint, Error, Warning, Note, Good, Place };

struct Span {
  std::string_view text;
  Style style = Style::Plain;
};

struct Column {
  std::string_view title;
  size_t width = 0;  // on a terminal
};

// What the report's words are written on, for a terminal or a browser. It escapes all that it is given.
class Page {
 public:
  explicit Page(const Display& display) : display_(display) {}
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page() = default;

  // One without indent is a heading.
  virtual void line(size_t indent, std::initializer_list<Span> spans) = 0;
  // Wraps `text` at spaces, and keeps it to the right of `lead`.
  virtual void paragraph(size_t indent, std::string_view text, Span lead = {}) = 0;
  // One empty line, however often it is asked for.
  virtual void gap() = 0;
  // The heading of the rows that follow.
  virtual void table(std::string_view title, std::initializer_list<Column> columns) = 0;
  virtual void row(size_t indent, std::string_view label, const std::vector<std::string>& cells) = 0;
  // A row of a bar chart. `share` is from 0 to 1.
  virtual void bar(std::string_view label, double share, std::string_view value, std::string_view remark) = 0;
  // Shows at least the first `own_limit` own frames.
  virtual void stack(const Stack& stack, size_t own_limit) = 0;
  // How many items of a list fit, if a terminal takes `few`.
  [[nodiscard]] virtual size_t room_for(size_t few) const = 0;
  // Whether more would go unread.
  [[nodiscard]] virtual bool is_full() const { return false; }

  [[nodiscard]] const Display& display() const { return display_; }

 private:
  const Display& display_;
};

}  // namespace whofreed::report
