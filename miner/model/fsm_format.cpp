#include "model/fsm_format.h"

#include <set>

#include "automata/minimize.h"
#include "core/line_reader.h"
#include "model/named_automaton.h"

namespace heddle {
namespace {

using Words = std::vector<std::string_view>;

class FsmParser {
 public:
  explicit FsmParser(const std::string& path) : reader_(path) {}

  Model parse() {
    std::set<StateId> initial;
    std::set<StateId> accepting;
    read_section("initial state", 1, 1, [&](const Words& row) { initial.insert(state(row[0])); });
    read_section("accepting state", 1, 1,
                 [&](const Words& row) { accepting.insert(state(row[0])); });

    Model model;
    Nfa& nfa = automaton_.nfa;
    read_section("edge", 3, 4, [&](const Words& row) {
      const StateId from = state(row[0]);
      const StateId to = state(row[1]);
      if (equals_ignoring_case(row[2], kStartName)) {
        if (initial.contains(from)) nfa.initial.push_back(to);
      } else if (equals_ignoring_case(row[2], kEndName)) {
        if (accepting.contains(to)) nfa.accepting.push_back(from);
      } else {
        nfa.edges.push_back({from, model.alphabet.intern(row[2], reader_.where()), to});
      }
    });
    if (!next_row().empty()) throw Error(reader_.where(), "there are more edges than declared");

    if (nfa.initial.empty()) nfa.initial.assign(initial.begin(), initial.end());
    if (nfa.accepting.empty()) nfa.accepting.assign(accepting.begin(), accepting.end());
    nfa.event_count = model.alphabet.size();
    model.dfa = minimize(determinize(nfa));
    return model;
  }

 private:
  StateId state(std::string_view name) { return automaton_.state(name, reader_.where()); }

  /// Empty at the end of the file.
  Words next_row() {
    while (const auto line = reader_.next()) {
      Words words = split_words(*line);
      if (!words.empty() && !words[0].starts_with('#')) return words;
    }
    return {};
  }

  template <class Visit>
  void read_section(std::string_view item, std::size_t fewest, std::size_t most, Visit visit) {
    const Words header = next_row();
    const auto count = header.size() == 1 ? parse_number<std::size_t>(header[0]) : std::nullopt;
    if (!count) throw Error(reader_.where(), "expected the number of {}s, alone on a line", item);
    for (std::size_t i = 0; i < *count; ++i) {
      const Words row = next_row();
      if (row.empty()) {
        throw Error(reader_.where(), "the file ends after {} of {}", i, counted(*count, item));
      }
      if (row.size() < fewest || row.size() > most) {
        throw Error(reader_.where(), "expected an {}: {}", item,
                    fewest == 1 ? "one name" : "from, to and event, with tabs between them");
      }
      visit(row);
    }
  }

  LineReader reader_;
  NamedAutomaton automaton_;
};

}  // namespace

std::string to_fsm(const Model& model) {
  std::string accepting;
  std::size_t accepting_count = 0;
  for (const StateId state : model.dfa.states()) {
    if (!model.dfa.accepting(state)) continue;
    accepting += fmt::format("S{}\n", index(state));
    ++accepting_count;
  }
  std::string text =
      fmt::format("1\nS0\n{}\n{}{}\n", accepting_count, accepting, model.dfa.edge_count());
  model.dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    text += fmt::format("S{}\tS{}\t{}\n", index(from), index(to), model.alphabet.name(event));
  });
  return text;
}

Model read_fsm_model(const std::string& path) { return FsmParser(path).parse(); }

}  // namespace heddle
