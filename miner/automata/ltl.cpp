#include "automata/ltl.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/text.h"

namespace heddle::ltl {
namespace {

struct Spelling {
  std::string_view text;
  Operator op;
  int level;  ///< A higher one binds tighter.
};
constexpr int kUnary = 4;
/// The first spelling of each operator is the one that is written.
constexpr auto kSpellings = std::to_array<Spelling>({{"<->", Operator::kEquivalent, 0},
                                                     {"->", Operator::kImplies, 0},
                                                     {"|", Operator::kOr, 1},
                                                     {"||", Operator::kOr, 1},
                                                     {"&", Operator::kAnd, 2},
                                                     {"&&", Operator::kAnd, 2},
                                                     {"U", Operator::kUntil, 3},
                                                     {"W", Operator::kWeakUntil, 3},
                                                     {"R", Operator::kRelease, 3},
                                                     {"M", Operator::kStrongRelease, 3},
                                                     {"!", Operator::kNot, kUnary},
                                                     {"X", Operator::kNext, kUnary},
                                                     {"G", Operator::kAlways, kUnary},
                                                     {"F", Operator::kEventually, kUnary}});

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return absl::ascii_isalnum(byte) || byte >= 0x80 ||
         std::string_view("_:.$").find(c) != std::string_view::npos;
}

class Parser {
 public:
  Parser(std::string_view text, const Location& where, CapitalWords capitals)
      : text_(text), where_(where), capitals_(capitals) {}

  Formula run() {
    advance();
    parse_level(0);
    if (!token_.empty()) fail("expected an operator or the end");
    return std::move(formula_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    const Location here{where_.file, where_.line,
                        where_.column + static_cast<std::size_t>(token_.data() - text_.data())};
    throw Error(here, "{}, but found {}", cause,
                token_.empty() ? "the end of the formula" : fmt::format("'{}'", token_));
  }

  /// Zero if the word is an atom.
  std::size_t operators_in(std::string_view word) const {
    const std::size_t count = std::min(word.find_first_not_of("FGX"), word.size());
    if (capitals_ == CapitalWords::kAreAmbiguous && count > 0 && word.size() > count + 1) {
      fail("expected a blank after F, G and X, or quotes around an event that begins with one");
    }
    return count;
  }

  void advance() {
    while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
    const std::string_view rest = text_.substr(at_);
    token_ = rest.substr(0, 1);
    if (rest.starts_with('"')) {
      const std::size_t close = rest.find('"', 1);
      if (close == std::string_view::npos || close == 1)
        fail("expected an event between two quotes");
      token_ = rest.substr(0, close + 1);
    } else if (!rest.empty() && is_word_character(rest[0])) {
      token_ = {rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_word_character)};
      if (operators_in(token_) > 0) token_ = rest.substr(0, 1);
    } else {
      for (const Spelling& spelling : kSpellings) {
        if (rest.starts_with(spelling.text)) token_ = rest.substr(0, spelling.text.size());
      }
    }
    at_ += token_.size();
  }

  std::optional<Operator> accept(int level) {
    const auto* const found = std::ranges::find(kSpellings, token_, &Spelling::text);
    if (found == kSpellings.end() || found->level != level) return std::nullopt;
    advance();
    return found->op;
  }

  std::size_t add(Node node) {
    formula_.nodes.push_back(node);
    return formula_.nodes.size() - 1;
  }

  /// Every binary operator groups to the right.
  std::size_t parse_level(int level) {
    if (level == kUnary) return parse_unary();
    const std::size_t left = parse_level(level + 1);
    const auto op = accept(level);
    if (!op) return left;
    count_part();
    return add({*op, left, parse_level(level)});
  }

  /// Bounds the nodes, and with them the depth of this parser's recursion.
  void count_part() {
    if (++parts_ > Formula::kMaxNodes)
      fail(fmt::format("expected at most {} operators, atoms and brackets", Formula::kMaxNodes));
  }

  std::size_t parse_unary() {
    count_part();
    if (const auto op = accept(kUnary)) return add({*op, parse_unary()});
    std::size_t node = 0;
    if (token_ == "(") {
      advance();
      node = parse_level(0);
      if (token_ != ")") fail("expected ')'");
    } else if (token_ == "true" || token_ == "1") {
      node = add({Operator::kTrue});
    } else if (token_ == "false" || token_ == "0") {
      node = add({Operator::kFalse});
    } else {
      node = add({Operator::kAtom, atom()});
    }
    advance();
    return node;
  }

  std::size_t atom() {
    const bool is_quoted = token_.starts_with('"');
    const bool is_operator = std::ranges::count(kSpellings, token_, &Spelling::text) > 0;
    if (token_.empty() || is_operator || !(is_quoted || is_word_character(token_[0])))
      fail("expected an event, '(' or one of ! G F X");
    const Atom named{std::string(is_quoted ? token_.substr(1, token_.size() - 2) : token_),
                     is_quoted};
    std::vector<Atom>& atoms = formula_.atoms;
    const auto number = static_cast<std::size_t>(std::ranges::find(atoms, named) - atoms.begin());
    if (number == Formula::kMaxAtoms)
      fail(fmt::format("expected at most {} events", Formula::kMaxAtoms));
    if (number == atoms.size()) atoms.push_back(named);
    return number;
  }

  std::string_view text_;
  const Location& where_;
  CapitalWords capitals_;
  std::string_view token_;
  std::size_t at_ = 0;
  std::size_t parts_ = 0;
  Formula formula_;
};

}  // namespace

Formula parse(std::string_view text, const Location& where, CapitalWords capitals) {
  return Parser(text, where, capitals).run();
}

std::string spell(const Formula& formula, const std::vector<std::string>& names) {
  std::vector<std::string> texts;
  const auto operand = [&](std::size_t node) {
    return formula.nodes[node].op >= Operator::kAnd ? '(' + texts[node] + ')' : texts[node];
  };
  for (const Node& node : formula.nodes) {
    const auto* const spelling = std::ranges::find(kSpellings, node.op, &Spelling::op);
    if (spelling == kSpellings.end()) {
      texts.push_back(node.op == Operator::kAtom   ? names[node.left]
                      : node.op == Operator::kTrue ? "true"
                                                   : "false");
    } else if (spelling->level == kUnary) {
      const std::string inner = operand(node.left);
      texts.push_back(fmt::format("{}{}{}", spelling->text,
                                  node.op == Operator::kNot || inner[0] == '(' ? "" : " ", inner));
    } else {
      texts.push_back(
          fmt::format("{} {} {}", operand(node.left), spelling->text, operand(node.right)));
    }
  }
  return texts.back();
}

}  // namespace heddle::ltl
