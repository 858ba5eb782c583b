#include <fmt/format.h>

#include "automata/minimize.h"
#include "commands.h"
#include "model/model_file.h"
#include "rules/adjacency.h"
#include "traces/read.h"

namespace heddle::cli {

int eval(const EvalArguments& arguments) {
  const Model mined = read_model(arguments.mined);
  const Model reference = read_model(arguments.reference);
  Alphabet both = mined.alphabet;
  both.adopt(reference.alphabet);
  const Accuracy accuracy = compare(dfa_over(mined, both), dfa_over(reference, both));

  const auto percent = [](double share) { return fmt::format("{:.2f}", 100 * share); };
  std::vector<std::pair<std::string_view, std::string>> figures{
      {"precision", percent(accuracy.precision)},
      {"recall", percent(accuracy.recall)},
      {"f", percent(accuracy.f())},
      {"states", std::to_string(minimize(mined.dfa).size())}};
  if (!arguments.traces.empty()) {
    TraceInput input(arguments.traces, {});
    const Dfa dfa = dfa_over(mined, input.corpus.alphabet);
    const Accuracy pairs = pair_accuracy(dfa, input.corpus, Adjacency(input.corpus));
    figures.insert(figures.end(),
                   {{"pair_f", percent(pairs.f())}, {"accepted", percent(pairs.recall)}});
  }

  Words lines;
  for (const auto& [name, value] : figures) {
    lines.push_back(arguments.json ? fmt::format("\"{}\": {}", name, value)
                                   : fmt::format("{:<10} {}\n", name == "f" ? "F" : name, value));
  }
  if (arguments.json) {
    fmt::print("{{{}}}\n", fmt::join(lines, ", "));
  } else {
    fmt::print("{}", fmt::join(lines, ""));
  }
  return kConforms;
}

}  // namespace heddle::cli
