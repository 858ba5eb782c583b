#include "report/picture.h"

#include <absl/strings/str_replace.h>
#include <sys/mman.h>

#include <map>

#include "core/child_process.h"
#include "core/descriptor.h"
#include "core/line_reader.h"
#include "core/text.h"

namespace heddle {
namespace {

/// Graphviz needs minutes beyond this, for a picture that no one could read.
constexpr std::size_t kMaxDrawnEdges = 1500;
constexpr std::size_t kMaxSvgBytes = std::size_t{256} << 20;

using Lines = std::map<std::pair<StateId, StateId>, std::vector<EventId>>;

Lines fold_edges(const Dfa& dfa) {
  Lines lines;
  dfa.for_each_edge(
      [&](StateId from, EventId event, StateId to) { lines[{from, to}].push_back(event); });
  return lines;
}

/// Graphviz reads backslashes and entities even inside quotes.
std::string escape(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
}

std::string list_events(const Model& model, StateId from, const std::vector<EventId>& events,
                        std::string_view prefix) {
  std::string text;
  for (const EventId event : events) {
    text += fmt::format("{}{}", prefix, escape(model.alphabet.name(event)));
    if (model.evidence)
      text += fmt::format("  ×{}", with_commas(model.evidence->counts(from, event)));
    text += "\\l";
  }
  return text;
}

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

std::string to_dot(const Model& model) {
  const Lines lines = fold_edges(model.dfa);
  const std::vector<std::string> names = state_names(model);
  std::string text = fmt::format(
      "digraph protocol {{\n"
      "  graph [label=\"{}\", labelloc=t, fontname=\"Helvetica-Bold\", nodesep=0.5];\n"
      "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3fb\", color=\"#47618c\", "
      "fontname=Helvetica, fontsize=11];\n"
      "  edge [color=\"#47618c\", fontname=Helvetica, fontsize=10];\n"
      "  start [shape=point, width=0.12, fillcolor=\"#47618c\"];\n"
      "  start -> S0;\n",
      escape(model.protocol));
  for (const StateId state : model.dfa.states()) {
    const auto loops = lines.find({state, state});
    text += fmt::format("  S{} [class={}, label=\"{}\\n{}\"{}];\n", index(state),
                        state_class(state), escape(names[index(state)]),
                        loops != lines.end() ? list_events(model, state, loops->second, "↻ ") : "",
                        model.dfa.accepting(state) ? ", peripheries=2" : "");
  }
  for (const auto& [ends, events] : lines) {
    if (ends.first == ends.second) continue;
    text += fmt::format("  S{} -> S{} [class={}, label=\"{}\"];\n", index(ends.first),
                        index(ends.second), arrow_class(ends.first, ends.second),
                        list_events(model, ends.first, events, "\u00A0"));
  }
  return text + "}\n";
}

std::string to_svg(const Model& model) {
  if (const std::size_t edges = fold_edges(model.dfa).size(); edges > kMaxDrawnEdges) {
    throw Error("the model has {} arrows, and at most {} can be drawn; write .dot instead",
                with_commas(edges), with_commas(kMaxDrawnEdges));
  }
  const std::string dot = to_dot(model);
  const Descriptor input = scratch_file();
  const Descriptor output = scratch_file();
  if (pwrite(input.get(), dot.data(), dot.size(), 0) != std::ssize(dot)) {
    throw Error("cannot write a scratch file: {}", system_error_text());
  }
  if (wait_for(spawn(
          {.command = {"dot", "-Tsvg"}, .input = input.get(), .output = output.get()})) != 0) {
    throw Error("Graphviz could not draw the model");
  }
  return read_text(fmt::format("/proc/self/fd/{}", output.get()), kMaxSvgBytes);
}

}  // namespace heddle
