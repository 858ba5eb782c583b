#include "console.h"
#include "learn/mine.h"
#include "model/json_format.h"
#include "model/spec_format.h"
#include "report/instances.h"

namespace heddle::cli {

int rules(const RulesArguments& arguments) {
  std::vector<ltl::Formula> formulas;
  for (const std::string& text : arguments.templates) {
    formulas.push_back(ltl::parse(text, {"<formula>", formulas.size() + 1, 1},
                                  ltl::CapitalWords::kBeginWithOperators));
  }
  Progress progress("reading traces");
  const TraceInput input(arguments.traces, arguments.reading);
  if (formulas.empty()) {
    const Model model =
        heddle::mine(input.corpus, progress.follow({.use_transformer = false})).model;
    fmt::print("{}",
               arguments.json ? rules_to_json(model) : spell_rules(model.rules, model.alphabet));
    if (model.rules.empty()) tell("no rule has evidence in these traces");
    return kConforms;
  }
  progress.set("checking bindings");
  std::vector<Instance> instances;
  for (const ltl::Formula& formula : formulas) {
    std::ranges::move(mine_template(formula, input.corpus, arguments.binding),
                      std::back_inserter(instances));
  }
  fmt::print("{}", arguments.json ? instances_to_json(instances) : spell_instances(instances));
  if (instances.empty()) tell("no binding of the template holds");
  return kConforms;
}

}  // namespace heddle::cli
