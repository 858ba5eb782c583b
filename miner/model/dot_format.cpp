#include "model/dot_format.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <graphviz/cgraph.h>

#include <memory>

#include "automata/minimize.h"
#include "core/text.h"
#include "model/named_automaton.h"

namespace heddle {
namespace {

using Words = std::vector<std::string>;

std::string_view attribute(void* object, const char* name) {
  const char* const value = agget(object, const_cast<char*>(name));
  return value != nullptr ? value : "";
}

Words lines_of(std::string_view label) {
  const std::string text = absl::StrReplaceAll(to_absl(label), {{"\\\\", "\\"},
                                                                {"\\n", "\n"},
                                                                {"\\l", "\n"},
                                                                {"\\r", "\n"},
                                                                {"&amp;", "&"},
                                                                {"&lt;", "<"},
                                                                {"&gt;", ">"},
                                                                {"&quot;", "\""},
                                                                {"\u00A0", " "}});
  return absl::StrSplit(text, '\n', absl::SkipWhitespace());
}

/// On each line one event, or a list with commas. Counts and the like may follow.
Words events_in(std::string_view label) {
  Words events;
  for (const std::string& line : lines_of(label)) {
    std::string_view rest = trim(line);
    if (rest.starts_with('#') || (rest.starts_with('[') && !events.empty())) continue;
    while (!rest.empty()) {
      const std::size_t comma =
          label.ends_with("\\l") ? std::string_view::npos : find_separator(rest);
      std::string_view item = rest.substr(0, comma);
      if (const std::string_view word = take_word(item); !word.empty()) events.emplace_back(word);
      rest = comma == std::string_view::npos ? "" : rest.substr(comma + 1);
    }
  }
  return events;
}

class DotReader {
 public:
  DotReader(Agraph_t* graph, const std::string& file) : graph_(graph), where_{file} {
    for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node))
      nodes_.push_back(node);
    has_event_nodes_ =
        std::ranges::any_of(nodes_, [](Agnode_t* node) { return name_of(node) == "INITIAL"; }) &&
        std::ranges::any_of(nodes_, [](Agnode_t* node) { return name_of(node) == "TERMINAL"; });
  }

  Model read() {
    for (Agnode_t* node : nodes_) has_event_nodes_ ? add_event_node(node) : add_state(node);
    Nfa& nfa = automaton_.nfa;
    if (nfa.edges.empty()) throw Error(where_, "the graph has no edge with an event for a label");
    if (nfa.initial.empty()) nfa.initial = {kStart};
    if (nfa.accepting.empty()) {
      for (const StateId state : Ids<StateId>(nfa.state_count)) nfa.accepting.push_back(state);
    }
    nfa.event_count = model_.alphabet.size();
    model_.dfa = minimize(determinize(nfa));
    return std::move(model_);
  }

 private:
  static std::string name_of(Agnode_t* node) {
    const Words lines = lines_of(attribute(node, "label"));
    return lines.empty() || lines[0] == "\\N" ? agnameof(node) : std::string(trim(lines[0]));
  }

  StateId state(Agnode_t* node) { return automaton_.state(agnameof(node), where_); }

  void add_edge(Agnode_t* from, std::string_view event, Agnode_t* to) {
    const StateId source = state(from);
    automaton_.nfa.edges.push_back({source, model_.alphabet.intern(event, where_), state(to)});
  }

  void add_event_node(Agnode_t* node) {
    if (name_of(node) == "INITIAL") automaton_.nfa.initial.push_back(state(node));
    for (Agedge_t* edge = agfstout(graph_, node); edge != nullptr; edge = agnxtout(graph_, edge)) {
      if (name_of(aghead(edge)) == "TERMINAL") {
        automaton_.nfa.accepting.push_back(state(node));
      } else {
        add_edge(node, absl::StrReplaceAll(name_of(aghead(edge)), {{" ", "_"}}), aghead(edge));
      }
    }
  }

  void add_state(Agnode_t* node) {
    for (const std::string& line : lines_of(attribute(node, "label"))) {
      const std::vector<std::string_view> words = split_words(line);
      if (words.size() > 1 && words[0] == kLoopMark) add_edge(node, words[1], node);
    }
    for (Agedge_t* edge = agfstout(graph_, node); edge != nullptr; edge = agnxtout(graph_, edge)) {
      const Words events = events_in(attribute(edge, "label"));
      for (const std::string& event : events) add_edge(node, event, aghead(edge));
      if (!events.empty()) continue;
      // Only the arrow that points at the start has no label.
      if (agfstin(graph_, node) != nullptr)
        throw Error(where_, "the edge {} -> {} has no label", agnameof(node),
                    agnameof(aghead(edge)));
      automaton_.nfa.initial.push_back(state(aghead(edge)));
    }
    if (equals_ignoring_case(attribute(node, "shape"), "doublecircle") ||
        parse_number<int>(attribute(node, "peripheries")) > 1)
      automaton_.nfa.accepting.push_back(state(node));
  }

  Agraph_t* graph_;
  Location where_;
  std::vector<Agnode_t*> nodes_;
  bool has_event_nodes_;
  NamedAutomaton automaton_;
  Model model_;
};

/// Graphviz's parser has no other way to say what is wrong.
std::string complaint;

}  // namespace

Model parse_dot_model(const std::string& text, const std::string& file) {
  complaint.clear();
  agseterrf([](char* part) { return complaint += part, 0; });
  agreadline(1);
  const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(agmemread(text.c_str()), agclose);
  if (!graph) {
    std::string_view rest = complaint;
    rest.remove_prefix(std::min(rest.size(), std::min(rest.rfind(" line "), rest.size()) + 6));
    throw Error(Location{file, parse_number<std::size_t>(take_word(rest)).value_or(0)},
                "this is not a graph in DOT{}{}", complaint.empty() ? "" : ": ",
                trim(complaint.substr(0, complaint.find('\n'))));
  }
  if (agisdirected(graph.get()) == 0) throw Error(Location{file}, "an automaton is a digraph");
  return DotReader(graph.get(), file).read();
}

}  // namespace heddle
