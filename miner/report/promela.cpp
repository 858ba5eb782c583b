#include "report/promela.h"

#include <absl/strings/str_replace.h>

#include "core/identifiers.h"

namespace heddle {

std::string to_promela(const Model& model) {
  std::string text =
      "/* `event` is the latest event and `previous` the one before. A finished trace stays at "
      "END, so\n"
      "   a claim on whole traces reads: ltl name { <>(event == END) -> ... } */\n\n"
      "#define START 0\n#define END 1\n";
  Identifiers identifiers(Identifiers::kAscii);
  std::vector<std::string> names;
  for (const std::string& event : model.alphabet.names()) {
    names.push_back(identifiers.make("e_", event));
    text += fmt::format("#define {} {} /* {} */\n", names.back(), names.size() + 1,
                        absl::StrReplaceAll(event, {{"*/", "* /"}, {"/*", "/ *"}}));
  }
  text +=
      "\nshort event = START;\nshort previous = START;\nint state = 0;\n\nactive proctype object() "
      "{\nend:\n  do\n";
  const auto add_step = [&](StateId from, std::string_view event, std::int64_t to) {
    text +=
        fmt::format("  :: atomic {{ state == {} -> previous = event; event = {}; state = {} }}\n",
                    index(from), event, to);
  };
  model.dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    add_step(from, names[index(event)], static_cast<std::int64_t>(to));
  });
  for (const StateId state : model.dfa.states()) {
    if (model.dfa.accepting(state)) add_step(state, "END", -1);
  }
  return text + "  :: state == -1 -> break\n  od\n}\n";
}

}  // namespace heddle
