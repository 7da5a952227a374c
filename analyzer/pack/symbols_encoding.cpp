#include "analyzer/pack/symbols_encoding.h"

#include <cstring>
#include <stdexcept>

namespace whofreed::report {
namespace {

template <typename T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

template <typename T>
concept List = requires(T list) {
  list.insert(list.end(), *list.begin());
};

template <typename T, typename Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

template <typename T>
concept TupleLike = requires(T tuple) {
  std::get<0>(tuple);
};

// The fields that are stored, in their order.
auto fields_of(Is<Frame> auto& f) {
  return std::tie(f.function, f.file, f.line, f.inlined, f.origin, f.source, f.context, f.context_start,
                  f.source_is_newer, f.symbols);
}
auto fields_of(Is<TailCall> auto& call) { return std::tie(call.address, call.exact); }
auto fields_of(Is<InlineQuery> auto& query) { return std::tie(query.function, query.hooked, query.reach); }
auto fields_of(Is<Answers> auto& a) {
  return std::tie(a.has_file, a.has_debug_info, a.built_at, a.real_path, a.problems, a.frames, a.tail_calls,
                  a.symbols, a.inlined_into, a.architectures, a.near_names);
}
auto fields_of(TupleLike auto& tuple) {
  return std::apply([](auto&... field) { return std::tie(field...); }, tuple);
}

// An element that can be filled in: a map's has a constant key.
template <typename T>
struct Blank {
  using Type = T;
};
template <typename Key, typename Value>
struct Blank<std::pair<const Key, Value>> {
  using Type = std::pair<Key, Value>;
};

class Encoder {
 public:
  template <typename T>
  void put(const T& value) {
    if constexpr (Scalar<T>) {
      const auto number = static_cast<uint64_t>(value);
      bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
    } else if constexpr (Is<T, std::string>) {
      put(std::min(value.size(), kMaxSymbolText));
      bytes.append(value, 0, kMaxSymbolText);
    } else if constexpr (Is<T, std::optional<uint64_t>>) {
      put(std::pair(value.has_value(), value.value_or(0)));
    } else if constexpr (List<T>) {
      put(value.size());
      for (const auto& element : value) put(element);
    } else {
      std::apply([this](const auto&... field) { (this->put(field), ...); }, fields_of(value));
    }
  }

  std::string bytes;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  void get(T& value) {
    if constexpr (Is<T, Origin>) {
      value = static_cast<Origin>(number(static_cast<uint64_t>(Origin::User)));
    } else if constexpr (Scalar<T>) {
      value = static_cast<T>(number(UINT64_MAX));
    } else if constexpr (Is<T, std::string>) {
      value = take(number(kMaxSymbolText));
    } else if constexpr (Is<T, std::optional<uint64_t>>) {
      std::pair<bool, uint64_t> stored;
      get(stored);
      if (stored.first) value = stored.second;
    } else if constexpr (List<T>) {
      // No room is reserved, so a false count only runs into the end.
      for (uint64_t left = number(kLongestList<T>); left > 0; --left) {
        typename Blank<typename T::value_type>::Type element{};
        get(element);
        value.insert(value.end(), std::move(element));
      }
    } else {
      std::apply([this](auto&... field) { (this->get(field), ...); }, fields_of(value));
    }
  }

 private:
  template <typename T>
  static constexpr uint64_t kLongestList = Is<T, std::vector<Frame>>      ? kMaxInlinedFrames
                                           : Is<T, std::vector<TailCall>> ? kMaxTailCalls
                                                                          : UINT64_MAX;

  static void require(bool condition) {
    if (!condition) throw std::runtime_error("has damaged symbols");
  }

  std::string_view take(uint64_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  uint64_t number(uint64_t most) {
    uint64_t value = 0;
    std::memcpy(&value, take(sizeof(value)).data(), sizeof(value));
    require(value <= most);
    return value;
  }

  std::string_view rest_;
};

}  // namespace

std::string encode_symbols(const PackedSymbols& symbols) {
  Encoder encoder;
  encoder.put(symbols.modules);
  return std::move(encoder.bytes);
}

PackedSymbols decode_symbols(std::string_view bytes) {
  PackedSymbols symbols;
  Decoder(bytes).get(symbols.modules);
  return symbols;
}

}  // namespace whofreed::report
