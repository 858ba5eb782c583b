#include "report/mermaid.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "model/state_names.h"
#include "report/arrows.h"

namespace heddle {
namespace {

/// Mermaid reads "#60;" as a character, and most punctuation as its own.
std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    escaped +=
        absl::ascii_isalnum(byte) || byte >= 0x80 ? std::string(1, c) : fmt::format("#{};", byte);
  }
  return escaped;
}

}  // namespace

std::string to_mermaid(const Model& model) {
  const std::vector<std::string> names = state_names(model);
  std::string text = "stateDiagram-v2\n";
  for (const StateId state : model.dfa.states())
    text += fmt::format("  state \"{}\" as S{}\n", escape(names[index(state)]), index(state));
  text += "  [*] --> S0\n";
  for (const auto& [ends, events] : fold_edges(model.dfa)) {
    std::vector<std::string> labels = model.alphabet.names(events);
    for (std::string& label : labels) label = escape(label);
    text += fmt::format("  S{} --> S{}: {}\n", index(ends.first), index(ends.second),
                        fmt::join(labels, "<br>"));
  }
  if (may_end_anywhere(model.dfa)) return text;
  for (const StateId state : model.dfa.states()) {
    if (model.dfa.accepting(state)) text += fmt::format("  S{} --> [*]\n", index(state));
  }
  return text;
}

}  // namespace heddle
