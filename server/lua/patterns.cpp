#include "server/lua/patterns.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cctype>
#include <optional>
#include <vector>

namespace cairn::lua {
namespace {

using Characters = std::bitset<256>;
constexpr std::size_t no_match = std::string_view::npos;

/// What '%' and a character stand for.
const Characters& escape(unsigned char letter) {
  static const std::array<Characters, 256> all = [] {
    constexpr std::string_view names = "acdglpsuwxz";
    constexpr std::array<int (*)(int), names.size()> tests{
        isalpha, iscntrl, isdigit, isgraph, islower, ispunct, isspace, isupper, isalnum, isxdigit, [](int code) {
          return code == 0 ? 1 : 0;
        }};
    std::array<Characters, 256> sets{};
    for (std::size_t code = 0; code < sets.size(); ++code) sets[code][code] = true;
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (int code = 0; code < 256; ++code) sets[names[i]][code] = tests[i](code) != 0;
      sets[toupper(names[i])] = ~sets[names[i]];
    }
    return sets;
  }();
  return all[letter];
}

struct Item {
  enum class Kind : std::uint8_t { one, open, close, again, balanced, frontier, end };

  Kind kind = Kind::one;
  Characters characters{};
  char repeat = 0, opener = 0, closer = 0;
  std::size_t capture = 0;
  std::int64_t steps = 1;  ///< Lua reads a set anew at each try.
};

/// It reads a malformed pattern somehow. Lua does the same work until it comes to the fault, and then stops.
class Parser {
 public:
  explicit Parser(std::string_view pattern) : rest_(pattern) {}

  std::vector<Item> parse() {
    std::vector<Item> items;
    while (!rest_.empty()) {
      const std::size_t before = rest_.size();
      items.push_back(next_item());
      items.back().steps += static_cast<std::int64_t>(before - rest_.size()) / 4;
    }
    return items;
  }

 private:
  unsigned char take() {
    const char next = rest_.empty() ? '\0' : rest_.front();
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return next;
  }
  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }
  /// After its '['.
  Characters take_set() {
    const bool is_negated = take("^");
    std::size_t end = 0;
    do {
      end += end < rest_.size() && rest_[end] == '%' ? 2 : 1;
    } while (end < rest_.size() && rest_[end] != ']');
    const std::string_view inner = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    Characters set;
    for (std::size_t i = 0; i < inner.size(); ++i) {
      const unsigned char first = inner[i];
      if (first == '%') {
        set |= escape(++i < inner.size() ? inner[i] : ']');
        continue;
      }
      const unsigned char last = i + 2 < inner.size() && inner[i + 1] == '-' ? inner[i += 2] : first;
      if (first <= last) set |= ~Characters() >> (255 - (last - first)) << first;
    }
    return is_negated ? ~set : set;
  }
  Item next_item() {
    using Kind = Item::Kind;
    if (take("(")) return {.kind = Kind::open, .capture = open_.emplace_back(captures_++)};
    if (!open_.empty() && take(")")) {
      const Item item{.kind = Kind::close, .capture = open_.back()};
      open_.pop_back();
      return item;
    }
    if (rest_ == "$" && take("$")) return {Kind::end};
    if (take("%b"))
      return {.kind = Kind::balanced, .opener = static_cast<char>(take()), .closer = static_cast<char>(take())};
    if (take("%f[")) return {Kind::frontier, take_set()};
    if (rest_.size() >= 2 && rest_[0] == '%' && rest_[1] >= '1' && rest_[1] <= '9' && take("%"))
      return {.kind = Kind::again, .capture = static_cast<std::size_t>(take() - '1')};
    Item item{Kind::one, take(".")   ? ~Characters()
                         : take("[") ? take_set()
                         : take("%") ? escape(take())
                                     : Characters().set(take())};
    if (!rest_.empty() && std::string_view("*+-?").find(rest_.front()) != std::string_view::npos)
      item.repeat = static_cast<char>(take());
    return item;
  }

  std::string_view rest_;
  std::vector<std::size_t> open_;
  std::size_t captures_ = 0;
};

class Matcher {
 public:
  Matcher(std::string_view text, std::string_view pattern, std::int64_t& steps_left)
      : text_(text), items_(Parser(pattern).parse()), left_(steps_left) {}

  /// Returns where the match ends. When it gives up, that is at once.
  std::size_t match(std::size_t at, std::size_t next = 0, int depth = 0) {
    // Lua has refused the pattern by then.
    constexpr int deepest = 256;
    is_too_deep_ |= depth > deepest;
    for (; at != no_match && next < items_.size() && !has_given_up(); ++next) {
      const Item& item = items_[next];
      if (item.repeat == 0) {
        at = pass(item, at);
      } else if (fits(item, at)) {
        return repeat(item, at, next + 1, depth + 1);
      } else if (item.repeat == '+') {
        return no_match;
      }
    }
    return at;
  }
  [[nodiscard]] bool has_given_up() const { return left_ < 0 || is_too_deep_; }

 private:
  bool fits(const Item& item, std::size_t at) {
    left_ -= item.steps;
    return at < text_.size() && item.characters[static_cast<unsigned char>(text_[at])];
  }
  /// Its first character fits.
  std::size_t repeat(const Item& item, std::size_t at, std::size_t next, int depth) {
    if (item.repeat == '-') {
      for (;; ++at) {
        if (const std::size_t end = match(at, next, depth); end != no_match || !fits(item, at)) return end;
      }
    }
    const std::size_t least = item.repeat == '+' ? at + 1 : at;
    for (++at; item.repeat != '?' && left_ >= 0 && fits(item, at);) ++at;
    for (;; --at, --left_) {
      if (const std::size_t end = match(at, next, depth); end != no_match || at == least) return end;
    }
  }
  std::size_t pass_balanced(const Item& item, std::size_t at) {
    if (at >= text_.size() || text_[at] != item.opener) return no_match;
    for (int open = 1; ++at < text_.size(); --left_) {
      open += text_[at] == item.closer ? -1 : text_[at] == item.opener ? 1 : 0;
      if (open == 0) return at + 1;
    }
    return no_match;
  }
  std::size_t pass(const Item& item, std::size_t at) {
    const auto holds = [&](std::size_t index) {
      return item.characters[index < text_.size() ? static_cast<unsigned char>(text_[index]) : 0];
    };
    if (item.kind == Item::Kind::one) return fits(item, at) ? at + 1 : no_match;
    left_ -= item.steps;
    auto& [first, last] = captures_[std::min(item.capture, captures_.size() - 1)];
    switch (item.kind) {
      case Item::Kind::open:
        return last = first = at;
      case Item::Kind::close:
        // What "()" captures is a position, which no text equals.
        last = (&item)[-1].kind == Item::Kind::open ? no_match : at;
        return at;
      case Item::Kind::again:
        if (last == no_match) return no_match;
        left_ -= static_cast<std::int64_t>(last - first) / 16;
        return text_.substr(at).starts_with(text_.substr(first, last - first)) ? at + (last - first) : no_match;
      case Item::Kind::balanced:
        return pass_balanced(item, at);
      case Item::Kind::frontier:
        return !holds(at - 1) && holds(at) ? at : no_match;
      default:
        return at == text_.size() ? at : no_match;
    }
  }

  std::string_view text_;
  std::vector<Item> items_;
  std::int64_t& left_;
  std::array<std::pair<std::size_t, std::size_t>, 10> captures_{};  ///< Only nine can be referred to.
  bool is_too_deep_ = false;
};

void search_plainly(const Search& search, std::int64_t& left) {
  const auto& [text, pattern] = std::pair(search.text, search.pattern);
  for (std::size_t at = search.start; left >= 0 && !pattern.empty(); ++at) {
    const std::size_t found = std::min(text.find(pattern.front(), at), text.size());
    left -= 2 + static_cast<std::int64_t>(found - at + pattern.size()) / 16;
    if ((at = found) == text.size() || text.substr(at).starts_with(pattern)) return;
  }
}

void search_by_pattern(const Search& search, std::int64_t& left) {
  constexpr int steps_to_parse = 8;
  if ((left -= steps_to_parse * std::ssize(search.pattern)) < 0) return;
  const bool is_anchored = search.may_anchor && search.pattern.starts_with('^');
  Matcher matcher(search.text, search.pattern.substr(is_anchored ? 1 : 0), left);
  std::size_t last_end = no_match;
  std::int64_t matches = 0;
  for (std::size_t at = search.start; at <= search.text.size() && matches < search.most_matches; --left) {
    const std::size_t end = matcher.match(at);
    if (matcher.has_given_up() || is_anchored) return;
    const bool is_new = end != no_match && end != last_end;
    matches += is_new ? 1 : 0;
    at = is_new ? last_end = end : at + 1;
  }
}

}  // namespace

std::int64_t count_steps(const Search& search, std::int64_t most) {
  std::int64_t left = most;
  if (search.start <= search.text.size())
    search.is_plain ? search_plainly(search, left) : search_by_pattern(search, left);
  return most - left;
}

}  // namespace cairn::lua
