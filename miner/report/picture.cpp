#include "report/picture.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/child_process.h"
#include "core/descriptor.h"
#include "core/line_reader.h"
#include "core/text.h"
#include "model/dot_format.h"
#include "model/state_names.h"
#include "report/arrows.h"

namespace heddle {
namespace {

/// Graphviz needs minutes beyond this, for a picture that no one could read.
constexpr std::size_t kMaxDrawnEdges = 1500;
constexpr std::size_t kMaxSvgBytes = std::size_t{256} << 20;

/// More arrows are drawn straight, since ranking and routing them would take minutes.
constexpr std::size_t kMostRoutedArrows = 250;

/// From this many states on, the same arrow is drawn once.
constexpr std::size_t kFewestSharers = 5;

constexpr std::string_view kGained = "\"#1a7f37\"";
constexpr std::string_view kLost = "\"#cf222e\"";

/// Graphviz reads backslashes and entities even inside quotes.
std::string escape(std::string_view text) {
  return absl::StrReplaceAll(to_absl(text), {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
}

class Drawing {
 public:
  explicit Drawing(const Model& model)
      : model_(model), lines_(fold_edges(model.dfa)), names_(state_names(model)) {}

  void make_brief() {
    std::map<std::pair<StateId, EventId>, std::size_t> sharers;
    for (const auto& [ends, events] : lines_) {
      for (const EventId event : events)
        sharers[{ends.second, event}] += ends.first != ends.second ? 1 : 0;
    }
    for (auto& [ends, events] : lines_) {
      std::erase_if(events, [&](EventId event) {
        const bool is_shared =
            ends.first != ends.second && sharers[{ends.second, event}] >= kFewestSharers;
        if (is_shared) exits_[ends].push_back(event);
        return is_shared;
      });
    }
    std::erase_if(lines_, [](const auto& line) { return line.second.empty(); });
    if (lines_.size() > kMaxDrawnEdges)
      throw Error("the model has {} arrows, and at most {} can be drawn; write .dot instead",
                  with_commas(lines_.size()), with_commas(kMaxDrawnEdges));
    is_crowded_ = lines_.size() > 60;
    most_listed_ = is_crowded_ ? 3 : lines_.size() > 25 ? 6 : 14;
  }

  void mark(const ModelDiff& changes) {
    const auto state_at = [&](const Witness& witness) {
      StateId state = kStart;
      for (std::size_t i = 0; i < witness.position; ++i)
        state = model_.dfa.next(state, *match_event(model_, witness.trace[i]));
      return state;
    };
    const auto name_at = [](const Witness& witness) {
      return witness.position < witness.trace.size() ? witness.trace[witness.position]
                                                     : std::string(kEndName);
    };
    for (const Witness& witness : changes.added) {
      const StateId from = state_at(witness);
      const auto event = witness.position < witness.trace.size()
                             ? match_event(model_, name_at(witness))
                             : std::nullopt;
      gained_[{from, event ? model_.dfa.next(from, *event) : from}].insert(name_at(witness));
      if (event) std::erase(lines_[{from, model_.dfa.next(from, *event)}], *event);
    }
    std::erase_if(lines_, [](const auto& line) { return line.second.empty(); });
    for (const Witness& witness : changes.removed)
      lost_[state_at(witness)].insert(name_at(witness));
  }

  std::string dot() const {
    std::string text = fmt::format(
        "digraph protocol {{\n"
        "  graph [label=\"{}\", labelloc=t, fontname=\"Helvetica-Bold\", nodesep={}, "
        "ranksep=0.3{}];\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3fb\", color=\"#47618c\", "
        "fontname=Helvetica, fontsize=11, height=0.3];\n"
        "  edge [color=\"#47618c\", fontname=Helvetica, fontsize=10, arrowsize=0.8];\n"
        "  start [shape=point, width=0.12, height=0.12, fillcolor=\"#47618c\"];\n"
        "  start -> S0;\n",
        escape(model_.protocol), is_crowded_ ? 0.15 : 0.4,
        is_crowded_ && lines_.size() > kMostRoutedArrows
            ? ", layout=neato, outputorder=edgesfirst, overlap=false, sep=\"+30\""
            : "");
    const bool all_may_end = may_end_anywhere(model_.dfa);
    for (const StateId state : model_.dfa.states()) {
      text += fmt::format("  S{} [class={}, label=\"{}\\n{}\"{}];\n", index(state),
                          state_class(state), escape(names_[index(state)]), inside(state),
                          model_.dfa.accepting(state) && !all_may_end ? ", peripheries=2" : "");
    }
    for (const auto& [ends, events] : lines_) {
      if (ends.first == ends.second) continue;
      text += fmt::format("  S{} -> S{} [class={}, label=\"{}\"];\n", index(ends.first),
                          index(ends.second), arrow_class(ends.first, ends.second),
                          list(ends.first, events, "\u00A0"));
    }
    return text + shared_arrows() + changed_arrows() + "}\n";
  }

 private:
  /// The commonest first, if there is room for only some.
  std::string list(StateId from, EventSet events, std::string_view prefix) const {
    const bool has_counts = model_.evidence && from != kNoState;
    const std::size_t hidden = events.size() > most_listed_ ? events.size() - most_listed_ + 1 : 0;
    if (hidden > 0 && has_counts)
      std::ranges::sort(events, std::greater(), [&](EventId event) {
        return std::pair(model_.evidence->counts(from, event), ~index(event));
      });
    events.resize(events.size() - hidden);
    std::string text;
    for (const EventId event : events) {
      text += fmt::format("{}{}", prefix, escape(model_.alphabet.name(event)));
      if (has_counts && !is_crowded_)
        text += fmt::format("  ×{}", with_commas(model_.evidence->counts(from, event)));
      text += "\\l";
    }
    return hidden > 0 ? text + fmt::format("{}and {} more\\l", prefix, hidden) : text;
  }

  std::string inside(StateId state) const {
    const auto loops = lines_.find({state, state});
    EventSet exits;
    for (auto exit = exits_.lower_bound({state, kStart});
         exit != exits_.end() && exit->first.first == state; ++exit)
      exits = union_of(exits, exit->second);
    return (loops != lines_.end() ? list(state, loops->second, fmt::format("{} ", kLoopMark))
                                  : "") +
           list(state, exits, "→ ");
  }

  std::string shared_arrows() const {
    std::map<StateId, std::pair<EventSet, std::string>> targets;
    for (const auto& [ends, events] : exits_) {
      auto& [all, classes] = targets[ends.second];
      all = union_of(all, events);
      classes += ' ' + arrow_class(ends.first, ends.second);
    }
    std::string text;
    for (const auto& [to, arrow] : targets) {
      text += fmt::format(
          "  A{0} [shape=plain, style=\"\", fontsize=10, label=\"from each state with\\l{1}\"];\n  "
          "A{0} -> S{0} [class=\"{2}\"];\n",
          index(to), list(kNoState, arrow.first, "→ "), trim(arrow.second));
    }
    return text;
  }

  std::string changed_arrows() const {
    const auto arrow = [](StateId from, const std::string& to, const std::set<std::string>& names,
                          char sign, std::string_view colour) {
      std::string label;
      for (const std::string& name : names)
        label += fmt::format("\u00A0{} {}\\l", sign, escape(name));
      return fmt::format("  S{0} -> {1} [label=\"{2}\", color={3}, fontcolor={3}, penwidth=2];\n",
                         index(from), to, label, colour);
    };
    std::string text;
    for (const auto& [ends, names] : gained_)
      text += arrow(ends.first, fmt::format("S{}", index(ends.second)), names, '+', kGained);
    for (const auto& [from, names] : lost_) {
      text += fmt::format("  L{} [shape=plain, style=\"\", label=\"barred\", fontcolor={}];\n",
                          index(from), kLost);
      text += arrow(from, fmt::format("L{}", index(from)), names, '-', kLost);
    }
    return text;
  }

  const Model& model_;
  Arrows lines_;
  Arrows exits_;  ///< Listed in their states, and drawn once for each target.
  std::vector<std::string> names_;
  std::size_t most_listed_ = SIZE_MAX;
  bool is_crowded_ = false;
  std::map<std::pair<StateId, StateId>, std::set<std::string>> gained_;
  std::map<StateId, std::set<std::string>> lost_;
};

Descriptor scratch_file() {
  Descriptor file(memfd_create("heddle-picture", MFD_CLOEXEC));
  if (!file) throw Error("cannot make a scratch file: {}", system_error_text());
  return file;
}

}  // namespace

std::string state_class(StateId state) { return fmt::format("s{}", index(state)); }

std::string arrow_class(StateId from, StateId to) {
  return fmt::format("s{}_{}", index(from), index(to));
}

std::string to_dot(const Model& model) { return Drawing(model).dot(); }

std::string to_svg(const Model& model) {
  Drawing drawing(model);
  drawing.make_brief();
  return render(drawing.dot());
}

std::string diff_to_dot(const Model& after, const ModelDiff& changes) {
  Drawing drawing(after);
  drawing.mark(changes);
  drawing.make_brief();
  return drawing.dot();
}

std::string render(const std::string& dot) {
  const Descriptor input = scratch_file();
  const Descriptor output = scratch_file();
  if (pwrite(input.get(), dot.data(), dot.size(), 0) != std::ssize(dot))
    throw Error("cannot write a scratch file: {}", system_error_text());
  if (wait_for(
          spawn({.command = {"dot", "-Tsvg"}, .input = input.get(), .output = output.get()})) != 0)
    throw Error("Graphviz could not draw the model");
  return read_text(fmt::format("/proc/self/fd/{}", output.get()), kMaxSvgBytes);
}

}  // namespace heddle
