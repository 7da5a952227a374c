#include "common/pools/signature.h"

#include <array>

#include "common/pools/text.h"

namespace whofreed::pools {
namespace {

using trace::PoolRole;

struct Spelling {
  std::string_view text;
  Word word;
  Argument Convention::*argument = nullptr;
};

constexpr std::array kSpellings{
    Spelling{"pool", Word::Pool, &Convention::pool},
    Spelling{"this", Word::Pool, &Convention::pool},
    Spelling{"size", Word::Size, &Convention::size},
    Spelling{"size32", Word::Size, &Convention::size},
    Spelling{"count", Word::Count, &Convention::count},
    Spelling{"count32", Word::Count, &Convention::count},
    Spelling{"ptr", Word::Block, &Convention::block},
    Spelling{"*ptr", Word::Place, &Convention::place},
    Spelling{"float", Word::Float},
    Spelling{"_", Word::Other},
};

template <typename Number>
bool parse_literal(std::string_view text, Number& number) {
  const int base = consume(text, "0x") ? 16 : 10;
  return parse_number(text, number, base);
}

std::string unknown_word(std::string_view text) {
  std::array<std::string_view, kSpellings.size()> known;
  std::transform(kSpellings.begin(), kSpellings.end(), known.begin(), [](auto& each) { return each.text; });
  return joined("unknown argument ", quote(text), suggestion(text, known));
}

std::string parse_argument(std::string_view text, int8_t& position, Signature& signature) {
  if (signature.has_more) return "'...' must come last";
  signature.has_more = text == "...";
  if (signature.has_more) return {};
  if (const size_t plus = text.find('+'); text.starts_with("*ptr") && plus != std::string_view::npos) {
    if (!parse_literal(trimmed(text.substr(plus + 1)), signature.convention.place_offset))
      return joined("the offset in ", quote(text), " must be a number from 0 to 65535");
    text = trimmed(text.substr(0, plus));
  }
  const auto* spelling =
      std::find_if(kSpellings.begin(), kSpellings.end(), [&](auto& each) { return each.text == text; });
  if (spelling == kSpellings.end()) return unknown_word(text);
  signature.words.push_back(spelling->word);
  if (spelling->word == Word::Float) return {};
  if (position == Argument::kLimit) return "too many arguments: at most 16 can be integers or pointers";
  if (spelling->argument != nullptr) {
    Argument& argument = signature.convention.*spelling->argument;
    if (argument.is_given()) return joined(quote(text), " repeats the role of an earlier argument");
    argument = {position, text.ends_with("32")};
  }
  ++position;
  return {};
}

std::string parse_status(std::string_view text, Success& success) {
  if (text.empty()) return {};
  if (!consume(text, "->"))
    return joined("only a status such as '-> 0' may follow the arguments, not ", quote(text));
  text = trimmed(text);
  if (text == "true" || text == "false") {
    success = {Success::Test::BoolEquals, text == "true" ? 1 : 0};
    return {};
  }
  success.test = Success::Test::IntEquals;
  if (parse_literal(text, success.value)) return {};
  return joined("the status must be true, false or a 32-bit number, not ", quote(text));
}

std::string parse_name(std::string_view text, Signature& signature) {
  signature.name = text;
  if (text.empty()) return "the function has no name";
  if (is_digit(text[0]) && (!text.starts_with("0x") || !parse_literal(text, signature.offset.emplace())))
    return joined("an offset is written like 0x1a40, not ", quote(text));
  const std::string_view plain = text.substr(0, std::min(text.find_first_of("<("), text.find("operator")));
  if (trimmed(plain).find_first_of(" *&") != std::string_view::npos)
    return "write only the function's name, without its return type";
  return {};
}

std::string_view check_role(const Convention& call) {
  if (call.takes_block() && !call.block.is_given() && !call.place.is_given())
    return "one argument must be 'ptr' or '*ptr', the block to release";
  if (call.role == PoolRole::Alloc && call.block.is_given())
    return "an alloc takes no 'ptr'; write '*ptr' if it stores its block there";
  if (call.role == PoolRole::Reset && (call.block.is_given() || call.place.is_given()))
    return "a reset takes no block; write 'pool' for the instance";
  if (call.count.is_given() && !call.size.is_given()) return "'count' needs a 'size' to multiply";
  if (call.gives_block() && call.has_status() && !call.place.is_given())
    return "a function that returns a status needs '*ptr' for its block";
  return {};
}

}  // namespace

std::string parse_signature(std::string_view text, PoolRole role, Signature& signature) {
  // The last parentheses, since a name can have its own.
  const size_t close = text.rfind(')');
  const size_t open = text.rfind('(', close);
  if (close == std::string_view::npos || open == std::string_view::npos)
    return "the arguments must follow in parentheses, as in take(pool, size)";
  signature.text = text;
  signature.convention.role = role;
  std::string problem = parse_name(trimmed(text.substr(0, open)), signature);
  int8_t position = 0;
  for (const std::string_view word : split(trimmed(text.substr(open + 1, close - open - 1)), ",")) {
    if (problem.empty()) problem = parse_argument(trimmed(word), position, signature);
  }
  if (problem.empty()) problem = parse_status(trimmed(text.substr(close + 1)), signature.convention.success);
  if (problem.empty()) problem = check_role(signature.convention);
  return problem;
}

}  // namespace whofreed::pools
